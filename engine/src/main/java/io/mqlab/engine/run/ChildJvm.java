package io.mqlab.engine.run;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.Run;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.StartedCluster;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.lab.cluster.LocalLab;
import io.mqlab.lab.fault.FaultRequirements;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The other end of {@link ChildLauncher}: the first process in a run's namespaces. */
public final class ChildJvm {
  private ChildJvm() {}

  /**
   * Does the run that the parent orders.
   *
   * @param die ends this process at once, and with it all else in the namespaces
   */
  public static void serve(
      BufferedReader in,
      PrintWriter out,
      Map<String, String> environment,
      LoadControl.StressSearch stressSearch,
      Runnable die)
      throws IOException {
    String firstLine = in.readLine();
    if (firstLine == null) {
      return;
    }
    ChildRequest request = Json.parse(firstLine, ChildRequest.class);
    AtomicBoolean interrupted = new AtomicBoolean();
    AtomicReference<@Nullable LocalLab> built = new AtomicReference<>();
    new ThreadSet()
        .start(
            "orders",
            () -> {
              try {
                in.lines().filter(ChildRequest.STOP::equals).forEach(stop -> interrupted.set(true));
                abandon(request.scratch(), built.get());
              } finally {
                die.run();
              }
            });
    try {
      Progress.Listener progress = event -> out.println(Json.line(ChildRequest.Reply.of(event)));
      ResolvedScenario resolved =
          Resolver.resolve(request.draft(), environment, PlugIns::serving)
              .withClientJars(new Downloads(Cache.from(environment), progress, interrupted::get));
      Run run =
          new Run(
              resolved,
              request.runId(),
              new RunFolder(request.folder()),
              progress,
              interrupted::get,
              Clock.SYSTEM);
      List<String> hosts = StartedCluster.hostNames(resolved);
      LocalLab lab;
      if (FaultRequirements.needsRelay(resolved.scenario(), /* inNamespaces= */ true)) {
        if (resolved.scenario().app().isEmpty()) {
          Namespaces.raiseLoopback();
        }
        lab = LocalLab.behindRelay(resolved.scenario(), hosts, request.scratch());
      } else {
        lab = LocalLab.inNamespaces(hosts, request.scratch());
      }
      built.set(lab);
      lab.mountVolumes(resolved.scenario().faults(), resolved.scenario().cluster().nodeNames());
      new Lifecycle(run, stressSearch).onOwnCluster(request.releases(), lab);
    } catch (BadInputException e) {
      out.println(Json.line(ChildRequest.Reply.error(e.getMessage(), null)));
    } catch (CannotRunException e) {
      out.println(Json.line(ChildRequest.Reply.error(null, e.getMessage())));
    }
  }

  /** The parent is dead, so no one else will remove the nodes' data. */
  private static void abandon(Path scratch, @Nullable LocalLab lab) {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    if (lab != null) {
      lab.unmountVolumes();
    }
    Clock.SYSTEM
        .after(Duration.ofSeconds(1))
        .await(() -> FileUtils.deleteQuietly(scratch.toFile()));
  }
}
