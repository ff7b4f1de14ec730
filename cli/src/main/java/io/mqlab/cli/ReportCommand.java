package io.mqlab.cli;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.report.ResultView;
import io.mqlab.report.compare.ComparisonView;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Draw a run's report again from its folder. Exits with the run's verdict.",
    footer = {
      "%nExamples:",
      "  mqlab report mqlab-runs/20270105-093000-verify-kafka",
      "  mqlab report before --format markdown"
    })
final class ReportCommand extends ResultCommand {

  @Parameters(
      paramLabel = "RUN",
      description = "The folder of a run or a series, or one that any other command has made.")
  private Path folder;

  private enum Format {
    TEXT,
    MARKDOWN
  }

  @CommandLine.Option(
      names = "--format",
      paramLabel = "text|markdown",
      description = "With markdown, print a summary for a pull request, and change no file.")
  private String format = "text";

  @Override
  public Integer call() {
    RunFolder own = new RunFolder(folder);
    SeriesFolder series = new SeriesFolder(folder);
    if (Flags.read("--format", format, it -> Names.parse(Format.class, "format", it))
        == Format.MARKDOWN) {
      Flags.require(!json, "give --json or --format markdown, not both.");
      ResultView view =
          series.holdsSeries()
              ? new ComparisonView(judgeSeries(own), own)
              : own.holds(Comparison.class)
                  ? new ComparisonView(own.read(Comparison.class), own)
                  : Views.open(own);
      out().println(view.markdown().stripTrailing());
      return ExitCode.of(view.result());
    }
    if (!series.holdsSeries() && own.holds(Comparison.class)) {
      series.refuseIfNewer();
      throw new BadInputException(
          folder + " holds a comparison, and no runs. Draw it again with 'mqlab compare'.");
    }
    Stream<RunFolder> runsWithin =
        series.holdsSeries()
            ? series.read().runs().stream().map(series::run)
            : Stream.of(new RunFolder(folder.resolve(ModelResult.Replay.FOLDER)));
    runsWithin.filter(run -> Files.exists(run.result())).forEach(Views::draw);
    return publish(own);
  }
}
