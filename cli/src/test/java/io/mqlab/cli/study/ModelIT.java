package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher and a real cluster, with recordings in place of TLC. */
class ModelIT {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void aCounterexampleLosesMessagesOnARealClusterToo() {
    ModelCase settings = ModelCase.ACKS_1;

    Mqlab.Ended ended =
        new Mqlab(folder)
            .with("MQLAB_TLC", settings.player("1.8"))
            // With a shorter session, a stall on a busy machine could move the lead before the cut.
            .run(settings.words + " --replay --out out --set broker.broker.session.timeout.ms=8000")
            .exits(1);

    assertThat(ended.out()).contains("The loss happened on the real cluster too.");
    RunFolder replay = new RunFolder(folder.resolve("out/replay"));
    assertThat(replay.readResult().faults())
        .singleElement()
        .satisfies(fault -> assertThat(fault.nodes()).containsExactly("n1"));
    assertThat(replay.report()).exists();
  }

  @Test
  void withoutRootTheReplayOfAPowerCutIsRefused() {
    Mqlab.Ended ended =
        new Mqlab(folder)
            .under("unshare", "--user", "--map-user=1000")
            .run(ModelCase.POWER_CUT.words + " --replay --tlc", ModelCase.POWER_CUT.player("1.8"));

    assertThat(ended.exits(4).err()).contains("crash-all-nodes needs root");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tlcEndsWithMqlab(boolean killed) {
    Mqlab.Running running = new Mqlab(folder).start("model kafka --tlc", ModelCase.PLAYER);
    Supplier<Optional<ProcessHandle>> tlc =
        () ->
            running
                .process()
                .descendants()
                .filter(it -> it.info().commandLine().orElse("").matches("\\S*java .* tlc2.TLC .*"))
                .findAny();
    Clock.SYSTEM.after(Duration.ofMinutes(2)).await(() -> tlc.get().isPresent());
    Path status = Path.of("/proc", String.valueOf(tlc.get().orElseThrow().pid()), "exe");

    if (killed) {
      running.process().destroyForcibly();
    } else {
      running.process().destroy();
      assertThat(running.await().exits(3).out()).contains("The search was interrupted");
    }

    // An orphan that nothing reaps still counts as alive, but it has no program any more.
    assertThat(Clock.SYSTEM.after(Duration.ofMinutes(1)).await(() -> !Files.exists(status)))
        .isTrue();
  }
}
