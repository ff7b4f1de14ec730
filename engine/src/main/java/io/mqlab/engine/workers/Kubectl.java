package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.engine.ThreadSet;
import io.mqlab.lab.Commands;
import io.mqlab.store.run.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** The user's own {@code kubectl}, with its configuration, context and credentials. */
record Kubectl(String namespace) {
  private static final Duration CALL_TIME = Duration.ofSeconds(60);

  /** Runs a command whose answer is JSON. What it is given goes by its standard input. */
  JsonNode query(byte[] input, String... words) {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    run(input, answer, CALL_TIME, words);
    try {
      return Json.parse(answer.toString(UTF_8), JsonNode.class);
    } catch (JsonProcessingException e) {
      throw new CannotRunException("kubectl " + words[0] + " did not answer in JSON.");
    }
  }

  void execute(byte[] input, String... words) {
    run(input, OutputStream.nullOutputStream(), CALL_TIME, words);
  }

  void run(byte[] input, OutputStream output, Duration longest, String... words) {
    Process process = start(words);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    ThreadSet.Failure failure = new ThreadSet.Failure();
    ThreadSet pipes = new ThreadSet(failure);
    pipes.start("kubectl-out", () -> copy(process.getInputStream(), output));
    pipes.start("kubectl-err", () -> copy(process.getErrorStream(), errors));
    pipes.start("kubectl-in", () -> feed(input, process));
    try {
      if (!Clock.SYSTEM.after(longest).await(() -> !process.isAlive() && pipes.ended())) {
        throw new CannotRunException("kubectl " + words[0] + " did not finish in time.");
      }
      if (process.exitValue() != 0 || failure.get().isPresent()) {
        String lastLine =
            errors.toString(UTF_8).strip().lines().reduce("", (earlier, last) -> last);
        throw new CannotRunException(
            "kubectl %s failed: %s"
                .formatted(words[0], failure.get().map(Throwable::toString).orElse(lastLine)));
      }
    } finally {
      process.destroyForcibly();
    }
  }

  /** Ctrl-C does not reach it, since the Job has then still to be removed. */
  Process start(String... words) {
    List<String> command =
        Commands.join(
            List.of(Commands.locate("kubectl"), "--namespace=" + namespace), List.of(words));
    return Io.attempt("run kubectl", Commands.builder(command)::start);
  }

  private static void copy(InputStream from, OutputStream to) {
    try {
      from.transferTo(to);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void feed(byte[] input, Process process) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    } catch (IOException itHasEnded) {
      // Its exit code and its complaint say why.
    }
  }
}
