package io.mqlab.engine.workload.operation;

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
final class OperationWorker {
  private final int index;
  private final int workers;
  private final OperationSession session;
  private final OperationLog log;
  private long process;
  private @Nullable ClientThread thread;
  private @Nullable Future<Completion> inFlight;
  private boolean dead;
  private boolean retired;

  /**
   * How an operation ended, with its error as the history has it.
   *
   * @param didWork false for a refusal or an empty poll, which come quickly even in an outage
   */
  record Outcome(Op.Type type, Optional<String> error, boolean didWork) {}

  OperationWorker(int index, int workers, OperationSession session, OperationLog log) {
    this.index = index;
    this.workers = workers;
    this.session = session;
    this.log = log;
    this.process = index;
  }

  /** Does and records the operation. Empty if the client is dead, when nothing is done. */
  Optional<Outcome> perform(Operation operation, BooleanSupplier giveUp) {
    ClientThread used;
    Future<Completion> answer;
    synchronized (this) {
      if (dead) {
        return Optional.empty();
      }
      if (thread == null) {
        thread = new ClientThread(index, () -> session.open(index));
      }
      used = thread;
      log.invoked(process, operation);
      answer = used.begin(operation);
      inFlight = answer;
    }
    try {
      return Optional.of(complete(operation, await(answer, giveUp), used));
    } catch (RuntimeException | Error fatal) {
      // The run ends, but its history must still be one that can be read.
      complete(operation, Completion.info(ClientThread.describe(fatal)), used);
      throw fatal;
    }
  }

  private Outcome complete(Operation operation, Completion completion, ClientThread used) {
    Optional<String> error = log.completed(process, operation, completion, used.node());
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
    ClientThread last = thread;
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
    if (thread != null) {
      thread.end();
      thread = null;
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
      return Completion.info(ClientThread.describe(cause));
    }
  }
}
