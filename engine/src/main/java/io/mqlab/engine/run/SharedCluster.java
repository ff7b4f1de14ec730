package io.mqlab.engine.run;

import io.mqlab.api.CannotRunException;
import io.mqlab.engine.Run;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.StartedCluster;
import io.mqlab.engine.workload.Peers;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.cluster.Lab;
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

  record Held(ScratchFolder scratch, StartedCluster started) {}

  SharedCluster(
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
    this.disks = DiskGuard.of(folder, held.flatMap(it -> it.started().lab().dataFolder()));
  }

  /** Why no further run can be done here, if none can. */
  public Optional<String> obstacle() {
    return disks
        .alarm()
        .or(() -> held.flatMap(it -> it.started().firstCrash()))
        .map(secrets::scrub);
  }

  /** Does a run, and tells no one of its progress. */
  public RunFolder run(ResolvedScenario resolved) {
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      throw new CannotRunException(obstacle.get() + ".");
    }
    return runner.run(
        resolved, it -> it.conduct(teardown -> open(it.run(), teardown), Peers.NONE, disks));
  }

  private ClusterUnderTest open(Run run, Teardown teardown) {
    return held.isPresent()
        ? ClusterUnderTest.join(run, held.get().started(), teardown)
        : ClusterUnderTest.connect(run, Optional.empty(), teardown);
  }

  @Override
  public void close() {
    if (held.isPresent()) {
      StartedCluster cluster = held.get().started();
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
