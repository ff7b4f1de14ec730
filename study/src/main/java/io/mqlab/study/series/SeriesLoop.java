package io.mqlab.study.series;

import io.mqlab.api.MqlabException;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.compare.Series;
import io.mqlab.result.compare.Series.State;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import io.mqlab.study.RunCountdown;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs a plan. The folder's list is rewritten after each run, so however the loop ends, what was
 * measured is kept.
 *
 * @param afterRun given each run that has a result
 */
public record SeriesLoop(
    Runner runner,
    Progress.Listener progress,
    BooleanSupplier interrupted,
    Consumer<RunFolder> afterRun) {

  public SeriesFolder run(SeriesPlan plan, int repeats, String name) {
    List<SeriesPlan.PlannedRun> runs = plan.runs(repeats);
    plan.cells().forEach(cell -> runner.install(cell.resolved()));
    Optional<Path> out = plan.cells().get(0).resolved().out();
    SeriesFolder folder = SeriesFolder.create(out, name);
    List<Series.Entry> entries =
        new ArrayList<>(runs.stream().map(SeriesPlan.PlannedRun::entry).toList());
    Series series = new Series(Series.FORMAT, name, plan.varied().orElse(null), entries);
    folder.write(series);
    RunCountdown countdown = new RunCountdown(progress, runs.size());
    for (int index = 0; index < runs.size() && !interrupted.getAsBoolean(); index++) {
      Series.Entry entry = entries.get(index);
      SeriesPlan.Cell cell = runs.get(index).cell();
      progress.note("Run " + (index + 1) + " of " + runs.size() + ": " + plan.title(cell));
      try {
        runner.run(runner.resolve(cell.draft()).into(folder.run(entry).path()));
      } catch (MqlabException e) {
        if (index == 0) {
          folder.discardIfUnused(entry, out.isEmpty());
          throw e;
        }
        entries.set(index, entry.ended(unlessInterrupted(State.COULD_NOT_RUN), e.getMessage()));
        folder.write(series);
        progress.note("It could not run: " + e.getMessage());
        continue;
      } finally {
        countdown.oneEnded();
      }
      entries.set(index, entry.ended(unlessInterrupted(State.FINISHED), null));
      folder.write(series);
      afterRun.accept(folder.run(entry));
    }
    return folder;
  }

  private State unlessInterrupted(State state) {
    return interrupted.getAsBoolean() ? State.INTERRUPTED : state;
  }
}
