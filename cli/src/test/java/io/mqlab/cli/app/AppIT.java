package io.mqlab.cli.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Leaks;
import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applications on real brokers. The other examples, and more seeds, are in scripts/soak. */
class AppIT {
  private static final String IN_AND_OUT = " --nodes 1 --app-reads orders --app-writes invoices";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "kafka, python-kafka, Commit only after the sends are acknowledged",
    "rabbitmq, python-rabbitmq, Turn auto-ack off"
  })
  void findsTheBugAndPassesTheTwin(String broker, String example, String remedy) {
    Mqlab.Ended bug =
        verify(broker, example, "bug", "kill-app --duration 8s --app-quiet 5s").exits(1);
    assertThat(bug.result().reason()).contains("app1 was killed", "application's doing", remedy);
    assertThat(Mqlab.read(bug.runFolder().path().resolve("missing.csv")).lines())
        .hasSize(1 + bug.result().messages().lost().intValue());
    bug.assertCheckAgrees();

    Mqlab.Ended twin =
        verify(broker, example, "mended", "kill-app,kill-node --duration 8s").exits(0);
    assertThat(twin.result().messages().lost()).isZero();
    assertThat(twin.result().app().recoveries()).hasSize(2);
  }

  @Test
  void oneThatNeverStartsIsUnknownWithItsLastWordsAndNoSecret() throws IOException {
    Files.writeString(folder.resolve("app.sh"), "echo \"no login with $PGPASSWORD\"; exit 7");
    Leaks leaks = new Leaks(folder);
    Mqlab.Ended ended =
        leaks
            .run(
                new Mqlab(folder).with("PGPASSWORD", "pw-of-the-database"),
                "verify kafka" + IN_AND_OUT,
                "--app",
                "sh app.sh")
            .exits(3);

    assertThat(ended.result().reason()).contains("no login with [hidden]", "7");
    assertThat(ended.result().faults()).isEmpty();
    assertThat(leaks.of("pw-of-the-database")).isEmpty();
  }

  @Test
  void oneThatLeavesItsSessionDoesNotOutliveSigkill() {
    Path pid = folder.resolve("pid");
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "verify kafka" + IN_AND_OUT,
                "--app",
                "setsid sh -c 'trap \"\" TERM; echo $$ >pid; exec sleep 300' >/dev/null 2>&1 &")
            .awaitProgress("Starting the application");
    Clock.SYSTEM.after(Duration.ofSeconds(30)).await(() -> pid.toFile().length() > 0);
    Optional<ProcessHandle> daemon = ProcessHandle.of(Long.parseLong(Mqlab.read(pid).strip()));
    assertThat(daemon).isPresent();

    running.process().destroyForcibly();
    // An orphan that nobody reaps has no command any more.
    assertThat(
            Clock.SYSTEM
                .after(Duration.ofSeconds(30))
                .await(() -> daemon.flatMap(it -> it.info().command()).isEmpty()))
        .isTrue();
  }

  private Mqlab.Ended verify(String broker, String example, String twin, String faults) {
    Path script = Mqlab.CHECKOUT.resolve("examples/apps/" + example + "/" + twin + ".py");
    return new Mqlab(folder)
        .run(
            "verify " + broker + IN_AND_OUT + " --seed 1 --fault " + faults,
            "--app",
            "/usr/bin/python3 '" + script + "'",
            "--message",
            "{\"order\":\"{id}\"}");
  }
}
