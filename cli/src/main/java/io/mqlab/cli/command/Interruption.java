package io.mqlab.cli.command;

import io.mqlab.cli.output.ExitCode;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop. The JVM has begun to shut down by then, so a
 * hook holds it open until the command has written its report, and then exits with the command's
 * code.
 */
public final class Interruption {
  private static final Duration LONGEST_STOP = Duration.ofMinutes(2);
  private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();
  private static volatile boolean requested;

  private Interruption() {}

  /** From now on, a signal only makes the returned flag true. */
  public static BooleanSupplier watch(Runnable onSignal) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (!EXIT_CODE.isDone()) {
                    requested = true;
                    onSignal.run();
                    EXIT_CODE.completeOnTimeout(
                        ExitCode.UNKNOWN, LONGEST_STOP.toSeconds(), TimeUnit.SECONDS);
                    Runtime.getRuntime().halt(EXIT_CODE.join());
                  }
                }));
    return () -> requested;
  }

  /** From now on, nothing holds the JVM open. */
  public static void release(int code) {
    EXIT_CODE.complete(code);
  }

  public static void exit(int code) {
    System.out.flush();
    System.err.flush();
    release(code);
    System.exit(code);
  }
}
