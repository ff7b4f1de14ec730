package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.result.run.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The faults beyond kills, pauses and partitions, on real nodes. */
public class FaultsIT {
  @TempDir Path folder;

  @Test
  void safeSettingsSurviveEachOfThemAndAnUpgrade() {
    RunResult result =
        new Mqlab(folder)
            .run(
                "verify kafka --broker-version 3.9.2 --to-version 4.4.0 --nodes 2 --controllers 1"
                    + " --duration 1s --timeline",
                "at 1s packet-loss n1 for 2s, at 1.1s slow-link n2 for 4s, then kill-consumer for"
                    + " 1s, then kill-producer for 1s, then partition-one-way n2 for 1s, then"
                    + " partition-clients for 1s, then membership leader, after 3s disk-full leader"
                    + " for 2s, then rolling-restart n1 n2")
            .exits(0)
            .result();

    assertThat(result.faults()).hasSize(9).allSatisfy(fault -> assertThat(fault.doubt()).isNull());
    assertThat(result.faults().get(1).startMs()).isLessThan(result.faults().get(0).endMs());
    assertThat(result.faults().get(6).failover()).isNotNull();
    Path logs = Mqlab.newestRun(folder).logs();
    assertThat(logs.resolve("n2.log"))
        .content()
        .containsSubsequence("Kafka version: 3.9.2", "shut down completed", "Kafka version: 4.4.0");
  }

  @Test
  void withoutRootAPowerCutIsRefusedAndNeverBecomesAKill() {
    Mqlab.Ended run =
        new Mqlab(folder)
            .under("unshare", "--user", "--map-user=1000")
            .run("verify kafka --fault crash-all-nodes")
            .exits(4);

    assertThat(run.err()).contains("crash-all-nodes needs root");
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  @Test
  void noLoopDeviceOrFileOutlivesSigkillInAPowerCut() {
    assumeTrue(canCutPower(), "a power cut needs root and loop devices");
    Path data = folder.resolve("data");
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "verify etcd --nodes 1 --data-dir " + data + " --timeline",
                "at 0.5s crash all for 0.1s, then disk-full for 5m")
            .awaitProgress("full disk");
    List<ProcessHandle> started = running.process().descendants().toList();
    assertThat(loopDevices()).contains(data.toString());

    running.process().destroyForcibly();

    Clock.SYSTEM
        .after(Duration.ofSeconds(20))
        .await(
            () ->
                !loopDevices().contains(data.toString())
                    && started.stream().noneMatch(ProcessHandle::isAlive));
    assertThat(loopDevices()).doesNotContain(data.toString());
    assertThat(Mqlab.read(Path.of("/proc/self/mounts"))).doesNotContain(data.toString());
    assertThat(data).isEmptyDirectory();
  }

  public static boolean canCutPower() {
    return Files.isWritable(Path.of("/dev/loop-control")) && Namespaces.probe().asRoot();
  }

  private static String loopDevices() {
    return Commands.run(List.of(Commands.locate("losetup"), "--list")).text();
  }
}
