package io.mqlab.lab.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.Clock;
import io.mqlab.lab.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FetcherTest {
  @TempDir Path folder;

  @Test
  void stoppingEndsTheProgramThatDownloads() throws IOException {
    Path pid = folder.resolve("pid");
    List<String> slow =
        Commands.script(
            "echo $$ >\"$1.new\"; mv \"$1.new\" \"$1\"; exec sleep 600", List.of(pid.toString()));
    Fetcher fetcher = new Fetcher(new Cache(folder), progress -> {}, () -> Files.exists(pid));

    assertThatThrownBy(
            () ->
                fetcher.fetch(
                    "a package", () -> Commands.runInForeground(slow, Duration.ofMinutes(10))))
        .hasMessage("stopped while fetching a package.");

    long id = Long.parseLong(Files.readString(pid).strip());
    assertThat(
            Clock.SYSTEM.after(Duration.ofMinutes(1)).await(() -> ProcessHandle.of(id).isEmpty()))
        .isTrue();
    assertThat(
            new Fetcher(new Cache(folder), progress -> {}, () -> false).fetch("it again", () -> 7))
        .isEqualTo(7);
  }
}
