package io.mqlab.lab.agent;

import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.lab.Parallel;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the calls that a {@link RpcClient} sends, each in a thread of its own. */
final class RpcServer {
  private final Agent target;
  private final PrintWriter out;
  private final CompletableFuture<Void> reading;
  private volatile long lastHeardNanos = Clock.SYSTEM.nanos();

  RpcServer(Agent target, BufferedReader in, PrintWriter out) {
    this.target = target;
    this.out = out;
    this.reading = Parallel.begin(() -> in.lines().forEach(this::take));
  }

  boolean awaitHangUp(Duration longest) {
    return Clock.SYSTEM.after(longest).await(reading::isDone);
  }

  Duration silence() {
    return Duration.ofNanos(Clock.SYSTEM.nanos() - lastHeardNanos);
  }

  private void take(String line) {
    lastHeardNanos = Clock.SYSTEM.nanos();
    RpcMessage call = RpcMessage.parse(line);
    Parallel.detach(() -> out.println(answer(call).line()));
  }

  private RpcMessage answer(RpcMessage call) {
    try {
      Method method =
          Stream.of(Agent.class.getMethods())
              .filter(it -> it.getName().equals(call.method()))
              .findFirst()
              .orElseThrow();
      Type[] types = method.getGenericParameterTypes();
      @Nullable Object[] arguments = new Object[types.length];
      for (int index = 0; index < types.length; index++) {
        arguments[index] = call.value(index, types[index]);
      }
      return RpcMessage.of(
          call.id(), call.method(), new @Nullable Object[] {method.invoke(target, arguments)});
    } catch (ReflectiveOperationException | RuntimeException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      return new RpcMessage(
          call.id(),
          call.method(),
          List.of(),
          cause instanceof MqlabException ? cause.getMessage() : "internal error: " + cause);
    }
  }
}
