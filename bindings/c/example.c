#include <cudaprobe.h>
#include <stdio.h>

int main(void) {
  cudaprobe_report *query = NULL, *add = NULL;
  cudaprobe_error error;
  char* text = NULL;
  int usable = 0;

  if (cudaprobe_probe_query(NULL, &query, &error) == CUDAPROBE_OK &&
      cudaprobe_report_render(query, CUDAPROBE_FORMAT_TEXT, &text, &error) == CUDAPROBE_OK &&
      cudaprobe_probe_vector_add(NULL, NULL, &add, &error) == CUDAPROBE_OK) {
    const cudaprobe_summary* summary = cudaprobe_report_summary(add);
    printf("%s%s\n", text, summary->headline);
    usable = cudaprobe_verdict_is_usable(summary->verdict);
  } else {
    fprintf(stderr, "%s\n", error.message);
  }
  cudaprobe_text_free(text);
  cudaprobe_report_free(query);
  cudaprobe_report_free(add);
  return usable ? 0 : 1;
}
