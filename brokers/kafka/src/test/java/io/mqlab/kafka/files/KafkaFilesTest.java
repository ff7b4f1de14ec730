package io.mqlab.kafka.files;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.ability.settings.FileKey;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compression.type | uncompressed, producer, gzip, snappy, lz4 or zstd",
        "log.cleanup.policy | delete, compact or a list of both",
        "log.message.timestamp.type | CreateTime or LogAppendTime",
        "group.coordinator.rebalance.protocols | classic, consumer, share, streams or a list of"
            + " them"
      })
  void aSettingThatIsTextNamesTheValuesThatItTakes(String name, String allowed) {
    FileKey key = new FileKey("server.properties", 3, name, "s3cret!", 0, "");

    assertThatThrownBy(() -> new KafkaFiles().read(List.of(List.of(key))))
        .hasMessageContaining(name + " must be " + allowed + ".")
        .hasMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compression.type | zstd | banana",
        "compression.type | producer | gzip,lz4",
        "log.cleanup.policy | compact, delete | compact,both",
        "log.cleanup.policy | '' | compactdelete",
        "log.message.timestamp.type | LogAppendTime | or",
        "group.coordinator.rebalance.protocols | classic,consumer,streams | classic,list"
      })
  void aWordThatKafkaDoesNotTakeIsRefused(String name, String taken, String refused) {
    FileKey key = new FileKey("server.properties", 3, name, taken, 0, "");

    assertThatNoException().isThrownBy(() -> BrokerSetting.check(name, key));
    assertThatThrownBy(() -> BrokerSetting.check(name, key.withValue(refused)))
        .hasMessageContaining(name + " must be ");
  }
}
