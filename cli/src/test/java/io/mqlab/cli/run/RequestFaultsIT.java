package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults on single requests, under clients of other releases. The seeds are in scripts/soak. */
class RequestFaultsIT {
  private static final String OLDEST = "verify kafka --nodes 1 --client-version 2.8.2 --seed 1 ";

  @TempDir Path folder;

  @Test
  void theOldestClientRidesThemOutOnlyWithIdempotence() {
    String faults =
        "--request produce --fault-interval 1s --duration 3s --guarantee exactly-once --fault ";
    RunResult safe =
        new Mqlab(folder).run(OLDEST + faults + "late-request,lost-response").exits(0).result();
    assertThat(safe.client()).isEqualTo("kafka-clients 2.8.2");
    assertThat(safe.settings())
        .containsEntry("producer.acks", "all")
        .doesNotContainKey("consumer.group.protocol");

    RunResult unsafe =
        new Mqlab(folder)
            .run(OLDEST + faults + "lost-response --set producer.enable.idempotence=false")
            .exits(1)
            .result();
    assertThat(unsafe.messages().duplicated()).isPositive();
  }

  @Test
  void aSettingThatTheReleaseLacksIsRefused() {
    assertThat(
            new Mqlab(folder).run(OLDEST + "--set consumer.group.protocol=consumer").exits(2).err())
        .contains("kafka-clients 2.8.2 has no setting group.protocol");
  }
}
