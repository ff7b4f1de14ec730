package io.mqlab.engine.workers;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.run.Merge;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** The control process of a run with workers: it starts them, waits, and merges what they bring. */
public final class WorkerController {
  private static final String WAITING = "Waiting for the workers";
  // Shard 0 is the last to end, so any that is still going then is stuck.
  private static final Duration AFTER_THE_LEADER = Duration.ofSeconds(60);
  // Ctrl-C allows two minutes, and the Job has still to be removed and the report drawn.
  private static final Duration AFTER_A_STOP = Duration.ofSeconds(85);
  private static final Duration LONGEST_TRANSFER = Duration.ofMinutes(20);

  private final WorkerJob job;
  private final Progress.Listener progress;
  private final BooleanSupplier interrupted;
  private final Secrets secrets;
  private final Map<Integer, RunFolder> results = new ConcurrentHashMap<>();
  private final Map<Integer, String> failures = new ConcurrentHashMap<>();

  public WorkerController(WorkerJob job, Progress.Listener progress, BooleanSupplier interrupted) {
    this.job = job;
    this.progress = progress;
    this.interrupted = interrupted;
    this.secrets = job.resolved().secrets();
  }

  /** Does the run, and returns the merged folder. Each shard's own is under its {@code shards}. */
  public RunFolder run(WorkerLauncher launcher) {
    ResolvedScenario resolved = job.resolved();
    RunFolder folder = RunFolder.create(resolved.out(), resolved.scenario().name());
    folder.write(folder.scenario(), ScenarioFile.toYaml(resolved.draft()));
    try {
      List<WorkerLauncher.Remote> remotes;
      Map<Integer, RunFolder> shards;
      Map<Integer, String> reasons;
      try (launcher) {
        remotes = launcher.start(job, progress);
        resolved
            .scenario()
            .load()
            .duration()
            .ifPresentOrElse(
                it -> progress.phase(WAITING, it.plus(resolved.scenario().load().warmup())),
                () -> progress.phase(WAITING));
        supervise(remotes, folder);
        shards = new TreeMap<>(results);
        reasons = Map.copyOf(failures);
      }
      Map<Integer, RecordedRun.KnownWorker> known = new TreeMap<>();
      StringBuilder missing = new StringBuilder();
      for (int index = 0; index < remotes.size(); index++) {
        String name = remotes.get(index).name();
        String why =
            shards.containsKey(index)
                ? null
                : reasons.getOrDefault(index, "it did not end in time");
        known.put(index, new RecordedRun.KnownWorker(name, why));
        missing.append("\n  shard " + index + " (" + name + "): " + why + ".");
      }
      if (shards.isEmpty()) {
        throw new CannotRunException("no worker brought results:" + missing);
      }
      new Merge(List.copyOf(shards.values())).writeTo(folder, known);
      return folder;
    } catch (MqlabException e) {
      folder.discardIfUnused(resolved.out().isEmpty());
      throw e instanceof CannotRunException
          ? new CannotRunException(secrets.scrub(String.valueOf(e.getMessage())))
          : e;
    }
  }

  private void supervise(List<WorkerLauncher.Remote> remotes, RunFolder folder) {
    ThreadSet collectors = new ThreadSet();
    for (int index = 0; index < remotes.size(); index++) {
      int shard = index;
      collectors.start("worker-" + shard, () -> collect(shard, remotes.get(shard), folder));
    }

    Clock.SYSTEM.unlimited().await(() -> ended(0) || interrupted.getAsBoolean());
    boolean stopping = interrupted.getAsBoolean() || failures.containsKey(0);
    if (stopping) {
      ThreadSet stoppers = new ThreadSet();
      remotes.forEach(remote -> stoppers.start("stop", remote::stop));
    }
    Clock.SYSTEM.after(stopping ? AFTER_A_STOP : AFTER_THE_LEADER).await(collectors::ended);
    // A shard whose results are on their way is not stuck.
    Clock.SYSTEM
        .after(LONGEST_TRANSFER)
        .await(
            () ->
                interrupted.getAsBoolean()
                    || IntStream.range(0, remotes.size())
                        .allMatch(it -> ended(it) || !remotes.get(it).handingOver()));
  }

  private boolean ended(int shard) {
    return results.containsKey(shard) || failures.containsKey(shard);
  }

  private void collect(int shard, WorkerLauncher.Remote remote, RunFolder folder) {
    // The others say much the same as shard 0.
    Consumer<String> output =
        line -> {
          if (shard == 0 && !line.isBlank() && !line.startsWith(WorkerFiles.COMPLAINT)) {
            progress.note("[shard 0] " + secrets.scrub(line));
          }
        };
    Path place = folder.ofShard(shard).path();
    try {
      Path archive = Files.createTempFile("mqlab-shard-", ".zip");
      try {
        remote.collect(output, archive);
        RunFolder unpacked = WorkerFiles.unpack(archive, place);
        remote.stored();
        results.put(shard, unpacked);
      } finally {
        Files.delete(archive);
      }
    } catch (IOException | RuntimeException e) {
      FileUtils.deleteQuietly(place.toFile());
      String why =
          e instanceof MqlabException
              ? String.valueOf(e.getMessage())
              : "its results did not arrive whole: " + e;
      why = secrets.scrub(why).replaceFirst("\\.$", "");
      progress.note("Warning: shard " + shard + " (" + remote.name() + ") is out, as " + why);
      failures.put(shard, why);
    }
  }
}
