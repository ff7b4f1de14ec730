package io.mqlab.lab.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableSupplier;

/** What one of the user's commands printed, if it ran to its end and succeeded. */
public sealed interface CommandOutput {
  Duration LONGEST = Duration.ofSeconds(30);
  int LARGEST_BYTES = 256 << 20;

  /** Its standard output. */
  record Printed(String text) implements CommandOutput {}

  /** {@code why} follows "the command". */
  record Failed(String why) implements CommandOutput {}

  /** Runs it, and leaves none of its processes behind. */
  static CommandOutput of(
      Shell shell, String command, Map<String, String> variables, BooleanSupplier giveUp) {
    Job job = shell.start(command, variables);
    CompletableFuture<byte[]> printed = read(() -> job.output().readNBytes(LARGEST_BYTES + 1));
    CompletableFuture<byte[]> complaints = read(() -> start(job.errors()));
    BooleanSupplier flooded = () -> printed.getNow(new byte[0]).length > LARGEST_BYTES;
    Clock.SYSTEM
        .after(LONGEST)
        .await(() -> job.exitCode().isPresent() || flooded.getAsBoolean() || giveUp.getAsBoolean());
    boolean ended = job.exitCode().isPresent();
    job.kill();
    Optional<byte[]> whole = await(printed);
    if (flooded.getAsBoolean()) {
      return new Failed("printed more than the limit of " + Words.bytes(LARGEST_BYTES));
    }
    if (!ended || whole.isEmpty()) {
      return new Failed("did not end within " + Words.seconds(LONGEST.toMillis()));
    }
    int code = job.exitCode().orElseThrow();
    String complaint =
        StringUtils.normalizeSpace(new String(await(complaints).orElse(new byte[0]), UTF_8));
    return code == 0
        ? new Printed(new String(whole.get(), UTF_8))
        : new Failed("exited with " + code + (complaint.isEmpty() ? "" : " (" + complaint + ")"));
  }

  /** The rest is read too, or the command would wait to write it. */
  private static byte[] start(InputStream errors) throws IOException {
    byte[] start = errors.readNBytes(500);
    errors.transferTo(OutputStream.nullOutputStream());
    return start;
  }

  private static CompletableFuture<byte[]> read(FailableSupplier<byte[], ?> stream) {
    return CompletableFuture.supplyAsync(
        Failable.asSupplier(stream), task -> Daemons.start("output", task));
  }

  private static Optional<byte[]> await(CompletableFuture<byte[]> bytes) {
    return bytes
        .thenApply(Optional::of)
        .orTimeout(LONGEST.toSeconds(), TimeUnit.SECONDS)
        .exceptionally(unread -> Optional.empty())
        .join();
  }
}
