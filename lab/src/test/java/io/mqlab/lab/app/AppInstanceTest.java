package io.mqlab.lab.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.Clock;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.cluster.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class AppInstanceTest {
  @TempDir Path folder;
  private Shell shell;
  private AppInstance instance;

  @BeforeEach
  void open() {
    shell = new Shell(folder);
  }

  @AfterEach
  void close() {
    shell.close();
  }

  @Test
  void oneThatExitsIsStartedAgainWithoutItsChildren() throws IOException {
    start("sleep 300 & echo $! >>pids; echo \"$GREETING from $PWD\"; exit 3");
    superviseUntil(() -> instance.exits().size() == 2);
    instance.close();

    assertThat(instance.exits()).extracting(AppInstance.Exit::code).containsOnly(3);
    assertThat(Files.readString(folder.resolve("app.log")))
        .startsWith(
            "[mqlab] started\nhello from " + folder.toRealPath() + "\n[mqlab] exited with 3\n");
    assertAllEnded();
  }

  // Each leaves a process that can be told only by its session, or only by its environment.
  @ParameterizedTest
  @ValueSource(strings = {"env -i", "setsid"})
  void oneThatGoesIntoTheBackgroundIsFollowed(String escape) throws IOException {
    start(
        "(" + escape + " /bin/sh -c 'echo $$ >pids; sleep 1; echo still here; exec sleep 300' &)");
    superviseUntil(
        () -> instance.wentToBackground() && instance.log().end().contains("still here"));

    assertThat(instance.exits()).isEmpty();
    assertThat(instance.pause()).isTrue();
    assertThat(pids()).allMatch(Signals::frozen);
    instance.revive();
    assertThat(instance.kill()).isTrue();
    assertAllEnded();
  }

  @Test
  void sigtermLetsItFinish() {
    start("trap 'echo flushed; exit' TERM; echo ready; while :; do sleep 1; done");
    superviseUntil(() -> instance.log().end().contains("ready"));

    assertThat(instance.askToStop()).isTrue();
    assertThat(instance.awaitStop(Clock.SYSTEM.after(Duration.ofMinutes(1)), () -> false)).isTrue();
    instance.supervise();
    assertThat(instance.state()).isEqualTo(Node.State.STOPPED);
    assertThat(instance.log().end()).contains("flushed");
    assertThat(instance.exits()).isEmpty();
    assertThat(instance.ignoredStop()).isFalse();
  }

  @Test
  void oneThatIgnoresSigtermIsKilled() throws IOException {
    start("trap '' TERM; echo $$ >pids; echo ready; exec sleep 300");
    superviseUntil(() -> instance.log().end().contains("ready"));

    instance.askToStop();
    assertThat(instance.awaitStop(Clock.SYSTEM.after(Duration.ofMillis(300)), () -> false))
        .isFalse();
    assertThat(instance.ignoredStop()).isTrue();
    assertAllEnded();
  }

  @Test
  void ofAFloodTheStartAndTheEndAreKept() throws IOException {
    start("echo first; head -c 20000000 /dev/zero | tr '\\0' x; echo; echo last; exec sleep 300");
    superviseUntil(
        () -> instance.log().leftOutBytes() > 0 && instance.log().end().endsWith("last\n"));
    instance.close();

    String log = Files.readString(folder.resolve("app.log"));
    assertThat(log.length())
        .isBetween(AppLog.START_BYTES, AppLog.START_BYTES + 2 * AppLog.END_BYTES);
    assertThat(log.replaceAll("x{9,}+", "..."))
        .matches(
            """
            \\[mqlab] started
            first
            ...
            \\[mqlab] [\\d.]+ MiB left out
            ...
            last
            \\[mqlab] killed
            """);
  }

  @Test
  void aCommandsOutputIsKeptApartFromItsErrorsAndItsChildrenAreEnded() throws IOException {
    assertThat(run("sleep 300 & echo $! >pids; echo result; echo warning >&2"))
        .isEqualTo(new CommandOutput.Printed("result\n"));
    assertAllEnded();
    assertThat(run("echo some; echo no such table >&2; exit 2"))
        .isEqualTo(new CommandOutput.Failed("exited with 2 (no such table)"));
  }

  private CommandOutput run(String command) {
    return CommandOutput.of(shell, command, Map.of(), () -> false);
  }

  private void start(String command) {
    AppLog log = new AppLog(folder.resolve("app.log"));
    instance = new AppInstance("app1", shell, command, Map.of("GREETING", "hello"), log);
    instance.revive();
  }

  private void superviseUntil(Callable<Boolean> done) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              instance.supervise();
              return done.call();
            });
  }

  private List<Long> pids() throws IOException {
    return Files.readAllLines(folder.resolve("pids")).stream().map(Long::valueOf).toList();
  }

  /** One that no one has reaped has no command. */
  private void assertAllEnded() throws IOException {
    assertThat(pids())
        .isNotEmpty()
        .noneMatch(pid -> ProcessHandle.of(pid).flatMap(it -> it.info().command()).isPresent());
  }
}
