package io.mqlab.cli;

import io.mqlab.api.Names;
import io.mqlab.cli.command.BaseCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "help",
    description = "Describe a command, as its --help does.",
    footer = {"%nExamples:", "  mqlab help verify", "  mqlab help catalog run"})
final class HelpCommand extends BaseCommand implements Runnable {

  @Parameters(paramLabel = "COMMAND", description = "The command. Default: mqlab itself.")
  private List<String> names = new ArrayList<>();

  @Override
  public void run() {
    CommandLine command = spec.root().commandLine();
    for (String name : names) {
      Map<String, CommandLine> known = command.getSubcommands();
      if (known.isEmpty()) {
        break;
      }
      command = known.get(name);
      if (command == null) {
        throw Names.unknown("command", name, known.keySet());
      }
    }
    command.usage(out());
  }
}
