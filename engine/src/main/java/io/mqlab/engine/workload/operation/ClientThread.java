package io.mqlab.engine.workload.operation;

import io.mqlab.api.Causes;
import io.mqlab.api.Daemons;
import io.mqlab.api.MqlabException;
import io.mqlab.api.workload.Client;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One client, from its opening to its end, on a thread of its own. So one that hangs can be left
 * behind, and its worker goes on.
 */
final class ClientThread {
  private final Callable<Client> opener;
  private final ExecutorService thread;
  private @Nullable Client client;
  private volatile Optional<String> node = Optional.empty();

  ClientThread(int worker, Callable<Client> opener) {
    this.opener = opener;
    this.thread = Executors.newSingleThreadExecutor(Daemons.named("client-" + worker));
  }

  Future<Completion> begin(Operation operation) {
    return thread.submit(() -> invoke(operation));
  }

  Optional<String> node() {
    return node;
  }

  /** Closes the client once its last operation has returned, and does not wait for that. */
  void end() {
    // An error in closing is no news: the client is being dropped as if it had crashed.
    Future<?> unused =
        thread.submit(
            () -> {
              if (client != null) {
                client.close();
              }
              return true;
            });
    thread.shutdown();
  }

  boolean ended() {
    return thread.isTerminated();
  }

  private Completion invoke(Operation operation) throws Exception {
    if (client == null) {
      try {
        client = opener.call();
      } catch (MqlabException fatal) {
        throw fatal;
      } catch (Exception e) {
        return Completion.fail(describe(e));
      }
      node = client.node();
    }
    return Objects.requireNonNull(client.invoke(operation), "the client gave no completion");
  }

  static String describe(Throwable error) {
    return Causes.root(error).getClass().getSimpleName() + ": " + Causes.rootMessage(error);
  }
}
