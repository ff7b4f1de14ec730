package io.mqlab.cli;

import io.mqlab.api.BadInputException;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.ModelResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = "Draw a run's report again from its folder. Exits with the run's verdict.",
    footer = {"%nExamples:", "  mqlab report mqlab-runs/20270105-093000-verify-kafka"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "RUN",
      description =
          "The folder of a run or a series, or one made by doctor, model, tune, catalog or shrink.")
  private Path folder;

  @CommandLine.Option(
      names = "--json",
      description = "Print result.json, and nothing else, on standard output.")
  private boolean json;

  @Override
  public Integer call() {
    SeriesFolder series = new SeriesFolder(folder);
    if (series.holdsSeries()) {
      series.read().runs().stream()
          .map(series::run)
          .filter(run -> Files.exists(run.result()))
          .forEach(Views::draw);
      return ExitCode.of(Views.publish(series, json, spec.commandLine()).verdict());
    }
    if (series.files().holds(Comparison.class)) {
      series.refuseIfNewer();
      throw new BadInputException(
          folder + " holds a comparison, and no runs. Draw it again with 'mqlab compare'.");
    }
    RunFolder run = new RunFolder(folder);
    CommandLine command = spec.commandLine();
    if (run.holds(TuneResult.class)) {
      return ExitCode.of(Views.publish(run.read(TuneResult.class), run, json, command).verdict());
    }
    if (run.holds(CatalogResult.class)) {
      return ExitCode.of(Views.publish(run.read(CatalogResult.class), run, json, command));
    }
    if (run.holds(ShrinkResult.class)) {
      return ExitCode.of(Views.publish(run.read(ShrinkResult.class), run, json, command).verdict());
    }
    if (run.holds(ModelResult.class)) {
      RunFolder replay = new RunFolder(folder.resolve(ModelResult.Replay.FOLDER));
      if (Files.exists(replay.result())) {
        Views.draw(replay);
      }
      return ExitCode.of(Views.publishModelCheck(run, json, spec.commandLine()).verdict());
    }
    return ExitCode.of(
        run.holds(DoctorResult.class)
            ? Views.publishDiagnosis(run, json, spec.commandLine()).verdict()
            : Views.publish(run, json, spec.commandLine()).verdict());
  }
}
