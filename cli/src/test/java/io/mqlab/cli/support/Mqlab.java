package io.mqlab.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.mqlab.api.Clock;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the real launcher, as a user would, in a folder of the test's own. */
public final class Mqlab {
  public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

  private static final Duration LONGEST_RUN = Duration.ofMinutes(5);

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private List<String> wrapper = List.of();
  private Path launcher = CHECKOUT.resolve("mqlab");

  public Mqlab(Path folder) {
    this.folder = folder;
  }

  public Mqlab with(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** Runs an installed mqlab, and not the checkout's. */
  public Mqlab from(Path launcher) {
    this.launcher = launcher;
    return this;
  }

  /** Runs the launcher through another program, which takes it as its last arguments. */
  public Mqlab under(String... command) {
    wrapper = List.of(command);
    return this;
  }

  /** Runs a command line whose words are separated by spaces, followed by any that hold one. */
  public Ended run(String words, String... more) {
    return start(words, more).await();
  }

  public Running start(String words, String... more) {
    List<String> command = new ArrayList<>(wrapper);
    command.add(launcher.toString());
    command.addAll(List.of(words.split(" ")));
    command.addAll(List.of(more));
    try {
      Path out = Files.createTempFile(folder, "out", ".txt");
      Path err = Files.createTempFile(folder, "err", ".txt");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      // Maven has just built it, and a second build would pull the jars from under these tests.
      builder.environment().put("MQLAB_NO_BUILD", "1");
      // These runs are short, and the optimising compiler would take more than it gave.
      builder.environment().put("MQLAB_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
      builder.environment().putAll(environment);
      return new Running(builder.start(), out, err, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The newest run folder under a working folder. */
  public static RunFolder newestRun(Path folder) {
    try (Stream<Path> runs = Files.list(folder.resolve("mqlab-runs"))) {
      return new RunFolder(runs.max(Comparator.naturalOrder()).orElseThrow());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public record Running(Process process, Path out, Path err, Path folder) {
    /** Waits until the progress output holds this text. */
    public Running awaitProgress(String text) {
      Clock.SYSTEM.after(LONGEST_RUN).await(() -> read(err).contains(text) || !process.isAlive());
      assertThat(read(err)).contains(text);
      return this;
    }

    public Ended await() {
      return await(LONGEST_RUN);
    }

    public Ended await(Duration longest) {
      boolean ended = Clock.SYSTEM.after(longest).await(() -> !process.isAlive());
      process.destroyForcibly();
      assertThat(ended).as("mqlab ended; it said:%n%s", read(err)).isTrue();
      return new Ended(process.exitValue(), read(out), read(err), folder);
    }
  }

  public record Ended(int exitCode, String out, String err, Path folder) {
    public Ended exits(int expected) {
      assertThat(exitCode).as("exit code; it said:%n%s%s", err, out).isEqualTo(expected);
      return this;
    }

    public RunFolder runFolder() {
      return newestRun(folder);
    }

    /** Judged again from nothing but its folder, the run has the same checks and verdict. */
    public void assertCheckAgrees() {
      String line =
          InProcess.run("check", runFolder().path(), "--json", "--no-report").exits(exitCode).out();
      assertThat(JsonParser.parseString(line).getAsJsonObject().get("checks"))
          .isEqualTo(
              JsonParser.parseString(read(runFolder().result())).getAsJsonObject().get("checks"));
    }

    public RunResult result() {
      return runFolder().readResult();
    }
  }
}
