package io.mqlab.check.linear;

import io.mqlab.check.Algorithm;
import io.mqlab.check.Model;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Picks the method that decides the calls on one object. */
record MethodChoice(Model<?> model, Algorithm algorithm, WindowSearch.Tuning tuning) {
  /** No violation means linearizable. */
  record Decision(String method, @Nullable Violation violation) {}

  MethodChoice(Model<?> model, Algorithm algorithm) {
    this(model, algorithm, WindowSearch.Tuning.DEFAULT);
  }

  Decision decide(ObjectCalls calls) {
    if (model instanceof RegisterModel) {
      RegisterModel.validate(calls);
    } else if (model instanceof QueueModel<?>) {
      QueueCalls.validate(calls);
    }
    return switch (algorithm) {
      case AUTO -> automatically(calls);
      case WGL -> wgl(calls);
      case LINEAR -> linear(calls);
      case COMPETITION -> race(List.of(() -> wgl(calls), () -> linear(calls)));
    };
  }

  private Decision wgl(ObjectCalls calls) {
    return new Decision("wgl", new DepthFirstSearch<>(calls, model).find());
  }

  private Decision linear(ObjectCalls calls) {
    return new Decision("linear", WindowSearch.exhaustively(calls, new ModelSpace<>(calls, model)));
  }

  private Decision automatically(ObjectCalls calls) {
    if (model instanceof RegisterModel kind) {
      RegisterCalls register = new RegisterCalls(calls, kind);
      Violation stale = StaleValues.find(register);
      if (stale != null) {
        return new Decision("stale-value", stale);
      }
      RegisterChains chains = RegisterChains.of(register);
      return chains != null
          ? new Decision("unique-values", chains.find())
          : search(calls, new RegisterSpace(register));
    } else if (model instanceof QueueModel<?>) {
      boolean ordered = model instanceof QueueModel.Fifo;
      QueueCalls queue = new QueueCalls(calls);
      QueueDecider rules = new QueueDecider(queue, ordered);
      Violation violation = rules.find();
      return violation != null || rules.areComplete()
          ? new Decision("queue-rules", violation)
          : search(calls, new QueueSpace(queue, ordered));
    }
    return search(calls, new ModelSpace<>(calls, model));
  }

  private Decision search(ObjectCalls calls, SearchSpace space) {
    return new Decision("window-search", new WindowSearch(calls, space, tuning).find());
  }

  private static Decision race(List<Callable<Decision>> rivals) {
    ExecutorService threads = daemonThreads(rivals.size());
    try {
      return threads.invokeAny(rivals);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the check was interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  static ExecutorService daemonThreads(int count) {
    return Executors.newFixedThreadPool(
        count,
        task -> {
          Thread thread = new Thread(task, "mqlab-linearizable");
          thread.setDaemon(true);
          return thread;
        });
  }
}
