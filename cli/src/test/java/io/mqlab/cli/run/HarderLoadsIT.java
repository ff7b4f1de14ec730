package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failing disks and roles, under a share group and several sends of many sizes in flight. */
class HarderLoadsIT {
  private static final String LOAD =
      "verify kafka --set consumer.group.protocol=share --in-flight 5 --size 100B..4KiB --topics 2"
          + " --duration 1s --seed 1 ";

  @TempDir Path folder;

  @Test
  void threeReplicasSurviveThem() {
    Mqlab.Ended ended =
        new Mqlab(folder)
            .run(
                LOAD + "--timeline",
                "at 2s kill-consumer for 1s, then truncate-file the coordinator for 1s,"
                    + " after 8s pause the controller for 2s")
            .exits(0);

    RunResult result = ended.result();
    assertThat(result.faults())
        .extracting(FaultRecord::role)
        .containsExactly(null, "coordinator", "controller");
    assertThat(result.faults().get(1).description())
        .containsPattern("lost the last .* of .*\\.log");
    assertThat(result.settings()).containsEntry("consumer.group.protocol", "share");
    ended.assertCheckAgrees();
  }

  @Test
  void whatWouldFindNothingToStrikeIsRefused() {
    Mqlab mqlab = new Mqlab(folder);
    assertThat(mqlab.run(LOAD + "--nodes 2 --fault wipe-disk").exits(2).err())
        .contains("takes 3 replicas");
    assertThat(mqlab.run(LOAD + "--broker-version 3.9.2").exits(2).err())
        .contains("needs Kafka 4.2");
    assertThat(mqlab.run("verify rabbitmq --fault-target coordinator").exits(2).err())
        .contains("no node of this cluster is a coordinator");
  }
}
