package io.mqlab.cli.run;

import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.study.series.SeriesPlan;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Parameters;

/** A command that is named for its mode, and runs it on a target. */
abstract class TargetCommand extends ScenarioCommand {
  private final Mode mode;

  @Parameters(paramLabel = "TARGET", description = TARGET_HELP)
  private String target;

  TargetCommand(Mode mode) {
    this.mode = mode;
  }

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.BUT_MODE_AND_TARGET;
  }

  @Override
  List<SeriesPlan.Source> sources(Consumer<String> notes) {
    return List.of(new SeriesPlan.Source("", on(mode, target)::overriddenBy));
  }
}
