#include "tests/machine/diagnosed.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstddef>

namespace test {

Diagnosed doctor(const Machine& machine, const Strings& options, const Env& env) {
  return Diagnosed(machine.cli(Strings{"doctor", "--json"} + options, env));
}

Strings without_privileges() {
  if (geteuid() != 0) return {};
  return {"setpriv", "--bounding-set=-all", "--inh-caps=-all"};
}

Diagnosed unprivileged_doctor(const Machine& machine, const Env& env) {
  return Diagnosed(
      run(without_privileges() + Strings{cli_path(), "--json", "--root", machine.root()}, env));
}

void filter_call(long number, unsigned action, const Argument* argument) {
  const auto call = static_cast<unsigned>(number);
  const size_t tested = argument ? offsetof(seccomp_data, args) + size_t{8} * argument->position
                                 : offsetof(seccomp_data, nr);
  sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<unsigned>(tested)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, argument ? argument->value : call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(code), code};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

}  // namespace test
