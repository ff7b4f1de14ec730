package io.mqlab.engine;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.result.Progress;
import io.mqlab.lab.host.LocalLab;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Resolved;
import io.mqlab.store.scenario.Resolver;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The other end of {@link Parent}: the first process in a run's namespaces. */
public final class Child {
  private Child() {}

  /**
   * Does the run that the parent orders.
   *
   * @param die ends this process at once, and with it all else in the namespaces
   */
  public static void serve(
      BufferedReader in,
      PrintWriter out,
      Map<String, String> environment,
      Controls.StressSearch stressSearch,
      Runnable die)
      throws IOException {
    String firstLine = in.readLine();
    if (firstLine == null) {
      return;
    }
    Order order = Json.parse(firstLine, Order.class);
    AtomicBoolean interrupted = new AtomicBoolean();
    AtomicReference<@Nullable LocalLab> built = new AtomicReference<>();
    new Threads(new Threads.Failure())
        .start(
            "orders",
            () -> {
              try {
                in.lines().filter(Order.STOP::equals).forEach(stop -> interrupted.set(true));
                abandon(order.scratch(), built.get());
              } finally {
                die.run();
              }
            });
    try {
      Resolved resolved = Resolver.resolve(order.draft(), environment, Brokers::serving);
      Progress.Listener progress = event -> out.println(Json.line(reply(event)));
      Run run =
          new Run(
              resolved,
              order.runId(),
              new RunFolder(order.folder()),
              progress,
              interrupted::get,
              stressSearch,
              Clock.SYSTEM);
      LocalLab lab = LocalLab.inNamespaces(run.hostNames(), order.scratch());
      built.set(lab);
      lab.mountVolumes(resolved.scenario().faults(), resolved.scenario().cluster().nodeNames());
      Lifecycle.onOwnCluster(run, order.releases(), lab);
    } catch (BadInputException e) {
      out.println(Json.line(new Order.Reply(null, null, e.getMessage(), null)));
    } catch (CannotRunException e) {
      out.println(Json.line(new Order.Reply(null, null, null, e.getMessage())));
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

  private static Order.Reply reply(Progress event) {
    return event instanceof Progress.Tick tick
        ? new Order.Reply(null, tick, null, null)
        : new Order.Reply((Progress.Note) event, null, null, null);
  }
}
