package cudaprobe

import "fmt"

// Format is a form that a report can be written in.
type Format int32

const (
	FormatText        Format = 0 // for a query, the rows of NVIDIA's deviceQuery
	FormatJSON        Format = 1
	FormatColoredText Format = 2 // the text, with ANSI colours
	FormatPrometheus  Format = 3 // metrics, for reports only
)

func (f Format) String() string { return nameOf(f, "text", "json", "colored-text", "prometheus") }

// renderings are a result's texts, copied while the C library still had the result.
type renderings map[Format]string

// get names the result as what in the error.
func (r renderings) get(what string, format Format) (string, error) {
	text, found := r[format]
	if !found {
		return "", invalidArgument(fmt.Sprintf("this %s cannot be written as %v", what, format))
	}
	return text, nil
}
