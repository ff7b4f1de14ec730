package io.mqlab.lab.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.lab.Parallel;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns calls of an interface's methods into lines for an {@link RpcServer}, and waits for its
 * answers.
 */
public final class RpcClient {
  private final String peer;
  private final PrintWriter out;
  private final AtomicLong calls = new AtomicLong();
  private final Map<Long, CompletableFuture<RpcMessage>> awaited = new ConcurrentHashMap<>();
  private final CompletableFuture<String> lost = new CompletableFuture<>();
  private volatile long lastHeardNanos = Clock.SYSTEM.nanos();

  /**
   * Begins to listen for answers.
   *
   * @param peer its name, for messages
   * @param hangUpReason why the other end hung up, once it has
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Its callers wait on lost.
  public RpcClient(String peer, InputStream in, OutputStream out, Supplier<String> hangUpReason) {
    this.peer = peer;
    this.out = new PrintWriter(out, true, UTF_8);
    Parallel.begin(
            () -> new BufferedReader(new InputStreamReader(in, UTF_8)).lines().forEach(this::take))
        .whenComplete((ended, error) -> lost.complete(hangUpReason.get()));
  }

  /** Its methods throw {@link CannotRunException} if the other end fails, or is lost. */
  public <T> T as(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(this, arguments)
                    : call(method, arguments == null ? new Object[0] : arguments)));
  }

  /** Why the other end is gone, if it is. */
  public Optional<String> lost() {
    return Optional.ofNullable(lost.getNow(null))
        .map(why -> "the connection to " + peer + " was lost: " + why);
  }

  /** A call may take any time, as long as others are answered meanwhile. */
  private @Nullable Object call(Method method, @Nullable Object[] arguments) {
    long id = calls.incrementAndGet();
    CompletableFuture<RpcMessage> answer = new CompletableFuture<>();
    awaited.put(id, answer);
    String line = RpcMessage.of(id, method.getName(), arguments).line();
    // A full pipe must not hold up the watch for silence.
    Parallel.detach(() -> out.println(line));
    while (!answer.isDone()) {
      if (lost.isDone()) {
        throw new CannotRunException(lost().orElseThrow());
      }
      if (Clock.SYSTEM.nanos() - lastHeardNanos > 2 * Agent.SILENCE.toNanos()) {
        lost.complete("it no longer answers.");
      }
      answer.thenApply(any -> true).completeOnTimeout(false, 100, TimeUnit.MILLISECONDS).join();
    }
    RpcMessage message = answer.join();
    if (message.error() != null) {
      throw new CannotRunException("on " + peer + ", " + message.error());
    }
    return method.getReturnType() == void.class
        ? null
        : message.value(0, method.getGenericReturnType());
  }

  private void take(String line) {
    lastHeardNanos = Clock.SYSTEM.nanos();
    RpcMessage message = RpcMessage.parse(line);
    Objects.requireNonNull(awaited.remove(message.id())).complete(message);
  }
}
