package io.mqlab.engine.operate;

import io.mqlab.api.MqlabException;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import io.mqlab.check.Op;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One of Jepsen's worker threads. After an info it goes on as a new process, with a new client,
 * since the old operation may yet take effect.
 */
final class Worker {
  private final int index;
  private final int workers;
  private final OperationSession session;
  private final Journal journal;
  private long process;
  private @Nullable Connection connection;
  private @Nullable Future<Completion> inFlight;
  private boolean dead;
  private boolean retired;

  /**
   * How an operation ended, with its error as the history has it.
   *
   * @param didWork false for a refusal or an empty poll, which come quickly even in an outage
   */
  record Outcome(Op.Type type, Optional<String> error, boolean didWork) {}

  Worker(int index, int workers, OperationSession session, Journal journal) {
    this.index = index;
    this.workers = workers;
    this.session = session;
    this.journal = journal;
    this.process = index;
  }

  /** Does and records the operation. Empty if the client is dead, when nothing is done. */
  Optional<Outcome> perform(Operation operation, BooleanSupplier giveUp) {
    Connection used;
    Future<Completion> answer;
    synchronized (this) {
      if (dead) {
        return Optional.empty();
      }
      if (connection == null) {
        connection = new Connection(index, () -> session.open(index));
      }
      used = connection;
      journal.invoked(process, operation);
      answer = used.begin(operation);
      inFlight = answer;
    }
    try {
      return Optional.of(complete(operation, await(answer, giveUp), used));
    } catch (RuntimeException | Error fatal) {
      // The run ends, but its history must still be one that can be read.
      complete(operation, Completion.info(Connection.describe(fatal)), used);
      throw fatal;
    }
  }

  private Outcome complete(Operation operation, Completion completion, Connection used) {
    Optional<String> error = journal.completed(process, operation, completion, used.node());
    if (completion.type() == Op.Type.INFO) {
      process += workers;
      drop();
    }
    boolean emptyPoll =
        operation.f().equals("poll")
            && completion.value() instanceof Collection<?> found
            && found.isEmpty();
    return new Outcome(completion.type(), error, completion.type() == Op.Type.OK && !emptyPoll);
  }

  /** Notes that it has no more turns to take, so that killing it would show nothing. */
  synchronized void retire() {
    retired = true;
  }

  synchronized boolean atWork() {
    return !dead && !retired;
  }

  synchronized boolean busy() {
    return inFlight != null && !inFlight.isDone();
  }

  synchronized boolean dead() {
    return dead;
  }

  /** Ends the client wherever it is. Returns whether it has closed, as a condition to wait for. */
  synchronized BooleanSupplier kill() {
    dead = true;
    Connection last = connection;
    drop();
    return () -> last == null || last.ended();
  }

  synchronized void revive() {
    dead = false;
  }

  private synchronized void drop() {
    if (inFlight != null) {
      inFlight.cancel(true);
    }
    if (connection != null) {
      connection.end();
      connection = null;
    }
  }

  private static Completion await(Future<Completion> answer, BooleanSupplier giveUp) {
    try {
      while (true) {
        try {
          return answer.get(100, TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
          if (giveUp.getAsBoolean()) {
            return Completion.info("the client did not return");
          }
        }
      }
    } catch (CancellationException e) {
      return Completion.info("the client was killed");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Completion.info("interrupted");
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof MqlabException fatal) {
        throw fatal;
      } else if (cause instanceof Error broken) {
        throw broken;
      }
      return Completion.info(Connection.describe(cause));
    }
  }
}
