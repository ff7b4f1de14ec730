package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mqlab.cli.run.FaultsIT;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One entry for each broker. scripts/soak runs them all. */
class CatalogIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "kafka-retry-duplicates, duplicated-messages, false",
    "rabbitmq-auto-ack, lost-messages, false",
    "rocketmq-async-flush, -messages, true"
  })
  void theFailureShowsAndTheFixHolds(String name, String anomaly, boolean cutsPower)
      throws IOException {
    assumeTrue(!cutsPower || FaultsIT.canCutPower(), "a power cut needs root and loop devices");

    Mqlab.Ended run =
        new Mqlab(folder).run("catalog run --no-cost --json --out shown " + name).exits(0);

    CatalogResult.Entry entry = Json.parse(run.out(), CatalogResult.class).entries().get(0);
    assertThat(entry.outcome()).isEqualTo(CatalogResult.Outcome.CONFIRMED);
    assertThat(entry.unsafe().trials().get(0).anomalies()).anyMatch(it -> it.contains(anomaly));
    assertThat(folder.resolve("shown/report.html"))
        .content()
        .contains(entry.fixed().trials().get(0).folder());
    assertThat(InProcess.run("report", folder.resolve("shown"), "--json").exits(0).out())
        .isEqualTo(run.out());
  }

  @Test
  void anEntryThatThisMachineCannotRunCountsAsNeither() {
    Mqlab.Ended run =
        new Mqlab(folder)
            .under("unshare", "--user", "--map-user=1000")
            .run("catalog run kafka-power-cut")
            .exits(4);

    assertThat(run.out()).contains("NOT RUN", "needs root");
  }
}
