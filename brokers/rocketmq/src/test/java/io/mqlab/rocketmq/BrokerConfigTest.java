package io.mqlab.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.store.scenario.Option;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a broker's own files come to in a run. */
class BrokerConfigTest {
  @TempDir Path folder;
  private final List<String> files = new ArrayList<>();

  @Test
  void whereAFileIsSilentTheBrokersDefaultsStandAndNotMqlabs() throws IOException {
    give("broker.conf", "brokerName = a");
    Scenario rocket = verify("rocketmq");
    assertThat(rocket.cluster().nodes()).isEqualTo(1);
    assertThat(rocket.settings().in(Scope.BROKER))
        .containsEntry("flushDiskType", "ASYNC_FLUSH")
        .containsEntry("brokerRole", "ASYNC_MASTER");
  }

  private void give(String name, String text) throws IOException {
    files.add(Files.writeString(folder.resolve(name), text).toString());
  }

  private Scenario verify(String broker, String... flags) {
    return Scenarios.check(
        Scenarios.flags(flags)
            .with(Option.MODE, "verify")
            .with(Option.TARGET, broker)
            .with(Option.BROKER_CONFIG, String.join(Option.BROKER_CONFIG.separator(), files)));
  }
}
