package io.mqlab.engine.cluster;

import io.mqlab.api.CannotRunException;
import io.mqlab.engine.run.Runner;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.host.Lab;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Secrets;
import java.util.Optional;

/**
 * One cluster for many short runs, which could not each afford a start. One that mqlab starts takes
 * no faults. Its runs may differ in anything but the cluster.
 */
public final class SharedCluster implements AutoCloseable {
  private final Runner runner;
  private final Optional<Held> held;
  private final RunFolder folder;
  private final Secrets secrets;
  private final Progress.Listener progress;
  // One for all the runs: a guard of its own would let each take half of what the last had left.
  private final DiskGuard disks;

  public record Held(ScratchFolder scratch, StartedCluster deployed) {}

  public SharedCluster(
      Runner runner,
      Optional<Held> held,
      RunFolder folder,
      Secrets secrets,
      Progress.Listener progress) {
    this.progress = progress;
    this.runner = runner;
    this.held = held;
    this.folder = folder;
    this.secrets = secrets;
    this.disks = DiskGuard.of(folder, held.flatMap(it -> it.deployed().lab().dataFolder()));
  }

  /** Why no further run can be done here, if none can. */
  public Optional<String> obstacle() {
    return disks
        .alarm()
        .or(
            () ->
                held.stream()
                    .flatMap(it -> it.deployed().cluster().nodes().stream())
                    .flatMap(
                        node ->
                            node
                                .crash()
                                .map(why -> node.name() + " stopped by itself: " + why)
                                .stream())
                    .findFirst())
        .map(secrets::scrub);
  }

  /** Does a run, and tells no one of its progress. */
  public RunFolder run(ResolvedScenario resolved) {
    obstacle()
        .ifPresent(
            why -> {
              throw new CannotRunException(why + ".");
            });
    return runner.runIn(held.map(Held::deployed), disks, resolved);
  }

  @Override
  public void close() {
    if (held.isPresent()) {
      StartedCluster cluster = held.get().deployed();
      try (ScratchFolder unusedScratch = held.get().scratch();
          Lab unusedLab = cluster.lab()) {
        cluster.cluster().close();
      } catch (CannotRunException e) {
        // What was measured still stands.
        progress.note("Warning: mqlab " + secrets.scrub(String.valueOf(e.getMessage())));
      } finally {
        folder.scrubLogs(secrets);
      }
    }
  }
}
