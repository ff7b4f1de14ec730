package io.mqlab.cli.up;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.Address;
import io.mqlab.api.Clock;
import io.mqlab.check.Verdict;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.UpResult;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpIT {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void kcatUsesKafkaThroughALeadersKillAndAPartition() throws IOException {
    try (Held kafka = Held.await(mqlab().start("up kafka --json"))) {
      assertThat(kafka.client().run("fault kill-leader").exits(4).err())
          .contains("no client has made a topic");

      send(kafka, "a");
      String before = kcat(kafka, "-L -t orders");
      int killed = kafka.strikeLeader("kill-leader", "orders");
      assertThat(before).containsPattern("leader " + killed + ", replicas: \\d,\\d,\\d,");
      send(kafka, "b");
      kafka.heal();
      assertThat(kcat(kafka, "-L -t orders")).containsPattern("isrs: \\d,\\d,\\d");

      kafka.strikeLeader("partition-leader until failover", "orders");
      kafka.running().awaitProgress("partition-leader: healed");
      send(kafka, "c");
      kafka.heal();
      assertThat(kcat(kafka, "-C -t orders -e -q").lines()).containsOnly("a", "b", "c");

      UpResult result = kafka.stop();
      assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
      assertThat(result.findings()).isEmpty();
      assertThat(result.settings()).containsEntry("broker.min.insync.replicas", "2");
      assertThat(result.faults())
          .hasSize(2)
          .allSatisfy(fault -> assertThat(fault.doubt()).isNull())
          .allSatisfy(fault -> assertThat(fault.failover()).isNotNull());
      Path page = Path.of(kafka.get("folder"), "report.html");
      Files.delete(page);
      InProcess.run("report", page.getParent()).exits(3);
      assertThat(page)
          .content()
          .contains("mqlab checked no messages", "n" + killed + " was killed");
    }
  }

  @Test
  void twoAreUpAtOnceAndNothingOutlivesASigkill() {
    Mqlab.Running killed =
        mqlab()
            .start(
                "up etcd -- sh -c",
                "sh -c 'sleep 600; :' & echo $MQLAB_BOOTSTRAP; echo begun >&2; wait");
    try (Held other = Held.await(mqlab().start("up etcd --nodes 1 --json"))) {
      killed.awaitProgress("begun");
      assertThat(mqlab().run("fault pause n1").exits(2).err())
          .contains("2 clusters are up", other.get("lab"));
      String taken = other.get("bootstrap").replaceFirst(".*:", "");
      assertThat(mqlab().run("up etcd --port " + taken).exits(4).err())
          .contains("--port", taken)
          .doesNotContain("Starting");

      List<ProcessHandle> family = killed.process().descendants().toList();
      assertThat(family).anyMatch(it -> it.info().command().orElse("").endsWith("sleep"));
      killed.process().destroyForcibly();
      Clock.SYSTEM.after(LONGEST_WAIT).await(() -> family.stream().noneMatch(UpIT::runs));
      assertThat(family).noneMatch(UpIT::runs);
      for (Address address : Address.parseAll(Mqlab.read(killed.out()).strip(), 0).orElseThrow()) {
        assertThatThrownBy(() -> new Socket(address.host(), address.port()).close())
            .isInstanceOf(ConnectException.class);
      }

      // The killed one's socket is still there.
      assertThat(mqlab().run("fault pause n1").exits(0).out()).contains("n1 was paused");
      assertThat(other.stop().faults())
          .singleElement()
          .satisfies(it -> assertThat(it.doubt()).isNull());
    } finally {
      killed.process().destroyForcibly();
    }
  }

  @Test
  void theCommandHasTheStreamsAndTheExitCodeAndACrashIsReported() throws IOException {
    Mqlab.Running up =
        mqlab()
            .with("LC_ALL", "POSIX")
            .start(
                "up etcd --nodes 1 -- sh -c",
                "echo {bootstrap} $MQLAB_BOOTSTRAP $LC_ALL; read code; exit $code");
    try {
      up.awaitProgress(" is up at ");
      up.process()
          .children()
          .filter(it -> it.info().command().orElse("").endsWith("etcd"))
          .forEach(ProcessHandle::destroyForcibly);
      up.awaitProgress("n1 stopped by itself");
      assertThat(mqlab().run("fault heal").exits(0).out())
          .contains("n1 was started again", "The cluster is whole");
      try (OutputStream in = up.process().getOutputStream()) {
        in.write(new byte[] {'7', '\n'});
      }

      Mqlab.Ended ended = up.await().exits(7);
      assertThat(ended.out()).matches("(127\\S+) \\1 POSIX\n");
      assertThat(ended.runFolder().read(UpResult.class).reason()).contains("n1 stopped by itself");
    } finally {
      up.process().destroyForcibly();
    }
  }

  /** It sees only this test's clusters. */
  private Mqlab mqlab() {
    return new Mqlab(folder).with("TMPDIR", folder.toString()).with("MQLAB_LAB", "");
  }

  private void send(Held kafka, String body) throws IOException {
    Files.writeString(folder.resolve(body), body);
    kcat(kafka, "-P -t orders -X message.timeout.ms=120000 " + body);
  }

  private static String kcat(Held kafka, String words) {
    return kafka
        .client()
        .from(Path.of("kcat"))
        .run("-b " + kafka.get("bootstrap") + " " + words)
        .exits(0)
        .out();
  }

  /** An orphan that no one has reaped counts as alive, but has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
