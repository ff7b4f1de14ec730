package io.mqlab.cli.command;

import io.mqlab.report.PlainText;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command, with the scenario options that it takes as flags. */
@Command(modelTransformer = BaseCommand.AddFlags.class)
public abstract class BaseCommand {
  @Spec protected CommandSpec spec;

  protected ScenarioOptions options() {
    return ScenarioOptions.of();
  }

  /** What was given for those options. */
  protected final ScenarioDraft flags() {
    return ScenarioOptions.given(spec);
  }

  /** The folder that {@code --out} names. */
  protected final Optional<Path> outFolder() {
    return flags().get(Option.OUT).map(Flags::path);
  }

  protected final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  protected final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  protected final void note(String text) {
    err().println("Note: " + PlainText.line(text));
  }

  static final class AddFlags implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      return ((BaseCommand) command.userObject()).options().addTo(command);
    }
  }
}
