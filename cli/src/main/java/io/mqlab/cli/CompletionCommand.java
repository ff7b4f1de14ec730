package io.mqlab.cli;

import io.mqlab.cli.command.BaseCommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    name = "completion",
    description = "Print a script that completes mqlab's commands and flags in bash and zsh.",
    footer = {"%nExamples:", "  mqlab completion > mqlab.bash", "  source <(mqlab completion)"})
final class CompletionCommand extends BaseCommand implements Runnable {

  @Override
  public void run() {
    CommandSpec mqlab = spec.root();
    out().println(AutoComplete.bash(mqlab.name(), mqlab.commandLine()));
  }
}
