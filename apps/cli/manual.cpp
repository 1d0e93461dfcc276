#include "commands.h"
#include "look/look_file.h"
#include "products/look_choice.h"
#include "stages/catalogue.h"

namespace tonemill {

// The manual page and the shell's completion, from the commands' own declarations.

namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text)
    escaped += letter == '-' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  return escaped;
}

std::string man_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH TONEMILL 1 \"\" \"tonemill {}\"\n.SH NAME\ntonemill \\- turn HDR light into the picture on a "
      "screen\n"
      ".SH SYNOPSIS\n.B tonemill\n.I command\n[options]\n.SH COMMANDS\n",
      TONEMILL_VERSION);
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      page += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(option->get_name(true, true)),
                          roff(option->get_type_name()), roff(option->get_description()));
    }
  }
  return page +
         ".SH EXIT STATUS\n0 when done, 1 when a file or a job failed, and 2 for a wrong call.\n"
         ".SH SEE ALSO\nThe whole manual is in share/doc/tonemill.\n";
}

std::string bash_completion(const CLI::App& app) {
  Names commands, options, stages;
  for (const Stage& stage : catalogue()) stages.push_back(stage.type);
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back(command->get_name());
    Names names;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    options.push_back(fmt::format("    {},*,-*) words='{}' ;;\n", command->get_name(), join(names, " ")));
  }
  return fmt::format(R"(_tonemill() {{
  local words=
  case ${{COMP_WORDS[1]}},$3,$2 in
    *,--look,*) words='{}' ;;
    *,--stage,* | stages,stages,*) words='{}' ;;
    *,--backend,*) words='{}' ;;
{}  esac
  [ "$COMP_CWORD" -gt 1 ] || words='{}'
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _tonemill tonemill
)",
                     join(built_in_look_names(), " ") + " " + default_look, join(stages, " "),
                     join(backend_names(), " "), join(options, ""), join(commands, " "));
}

}  // namespace

void add_manual(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("manual", "Print the manual page, or the completion script for bash");
  const auto print_it = [&app](const std::string& kind) {
    print(index_of_option("manual", kind, {"man", "bash"}) == 0 ? man_page(app) : bash_completion(app));
  };
  command.add_option_function<std::string>("kind", print_it, "Which")->required()->type_name("man|bash");
}

}  // namespace tonemill
