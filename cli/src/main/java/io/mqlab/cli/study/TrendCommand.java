package io.mqlab.cli.study;

import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.study.compare.Criteria;
import io.mqlab.study.compare.RunHistory;
import io.mqlab.study.compare.Trend;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "trend",
    description = {
      "Plot like runs over time, and mark where a figure shifted by more than its noise.",
      "Exits with 1 while a figure stands at a worse level than before, or the latest run failed."
    },
    footer = {
      "%nExamples:",
      "  mqlab bench kafka --rate max --out nightly/2027-01-05",
      "  mqlab trend nightly --last 60"
    })
public final class TrendCommand extends ResultCommand {
  @Parameters(paramLabel = "FOLDER", description = "It holds runs or series, at any depth.")
  private Path runs;

  @CommandLine.Option(
      names = "--last",
      paramLabel = "N",
      description = "Take only the newest N of each line of like runs. Default: all.")
  private String last = String.valueOf(RunHistory.MOST_RUNS);

  @CommandLine.Mixin private CriteriaOptions options;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.of(Option.OUT);
  }

  @Override
  public Integer call() {
    Criteria criteria = options.criteria();
    RunHistory history = RunHistory.read(runs, Flags.count("--last", last, RunHistory.MOST_RUNS));
    RunFolder folder = RunFolder.create(outFolder(), "trend");
    folder.writeResult(Trend.of(history, criteria, folder.path()));
    return publish(folder);
  }
}
