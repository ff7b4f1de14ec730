package io.mqlab.lab.cluster;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.lab.Parallel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The servers of a deployment. Closing it kills them: their data is thrown away. */
public final class Cluster implements AutoCloseable {
  private static final Duration START_TIME = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(200);

  private final BooleanSupplier ready;
  private final List<Server> nodes = new ArrayList<>();
  private final Clock clock;

  public Cluster(List<ServerPlan> plans, BooleanSupplier ready, Lab lab, Path logs, Clock clock) {
    this.ready = ready;
    this.clock = clock;
    Io.attempt("make " + logs, () -> Files.createDirectories(logs));
    for (ServerPlan plan : plans) {
      nodes.add(lab.server(plan, logs.resolve(plan.name() + ".log"), clock));
    }
  }

  /** Starts every node and waits until all serve. */
  public void start(BooleanSupplier cancelled) {
    Deadline deadline = clock.after(START_TIME);
    try (Parallel starts = new Parallel()) {
      nodes.forEach(node -> starts.start(() -> node.start(deadline)));
    }
    while (!ready.getAsBoolean()) {
      for (Server node : nodes) {
        if (node.crash().isPresent()) {
          throw new CannotRunException(node.name() + " did not start: " + node.crash().get());
        }
      }
      if (cancelled.getAsBoolean()) {
        throw new CannotRunException("stopped before the cluster was up.");
      }
      if (deadline.passed()) {
        throw new CannotRunException(
            "the cluster was not up after %s: %s"
                .formatted(Words.seconds(START_TIME.toMillis()), nodes.get(0).lastError()));
      }
      clock.after(POLL).sleep();
    }
  }

  public List<Server> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  @Override
  public void close() {
    Parallel.forEach(nodes, Server::end);
  }
}
