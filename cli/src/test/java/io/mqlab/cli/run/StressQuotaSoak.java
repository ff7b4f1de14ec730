package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.Bottleneck;
import io.mqlab.result.run.StressResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.io.TempDir;

/** Stress with its default steps against a known limit. Too long for CI: scripts/soak runs it. */
class StressQuotaSoak {
  private static final double BYTES_PER_SECOND = 3 << 20;

  @RepeatedTest(3)
  void landsWithinATenthOfAProduceQuota(@TempDir Path folder) throws Exception {
    TestKafka kafka = TestKafka.shared();
    ClientQuotaEntity client =
        new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, "limited"));
    var quota = new ClientQuotaAlteration.Op("producer_byte_rate", BYTES_PER_SECOND);
    kafka
        .admin()
        .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(quota))))
        .all()
        .get();

    Mqlab.Ended run =
        new Mqlab(folder)
            .start("stress " + kafka.url() + " --size 1KiB --set producer.client.id=limited")
            .await(Duration.ofMinutes(10))
            .exits(0);

    System.out.println(run.err() + run.out());
    StressResult stress = run.result().stress();
    assertThat(stress.sustainablePerSecond() * 1024)
        .isCloseTo(BYTES_PER_SECOND, Percentage.withPercentage(10));
    assertThat(stress.bottleneck().resource()).isEqualTo(Bottleneck.Resource.QUOTA);
  }
}
