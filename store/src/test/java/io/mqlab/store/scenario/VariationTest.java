package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariationTest {
  private static final ScenarioDraft FLAGS =
      ScenarioDraft.EMPTY.with(Option.RATE, new OptionValue("5k", "--rate"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size = 100B, 1KiB                        | size                | 100B;1KiB
          --Broker_Home=a,b                        | broker-home         | a;b
          queue.flush.ms=1,1                       | topic.flush.ms      | 1;1 #2
          fault=none,kill-node\\,hammer-time       | fault               | none;kill-node,hammer-time
          client.ssl.key.password=one1,two2        | client.ssl.key.password | #1;#2
          target=amqp://me:pass,word@host,kafka    | target              | #1;#2;#3
          """)
  void labelsAreDistinctAndNeverSecret(String text, String key, String labels) {
    Variation variation = Variation.parse(text, FLAGS);

    assertThat(variation.key()).isEqualTo(key);
    assertThat(variation.variants())
        .extracting(Variation.Variant::label)
        .containsExactly(labels.split(";", -1));
    assertThat(variation.variants()).allMatch(variant -> variant.flags().has(Option.RATE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size            | write KEY=a,b,c
          size=1          | from 2 to 16 values
          size=1,,2       | is empty
          sise=1,2        | Did you mean 'size'?
          linger.ms=1,2   | must be SCOPE.KEY
          out=a,b         | cannot be varied
          rate=1k,2k      | also given a single value
          """)
  void mistakesAreNamed(String text, String message) {
    assertThatThrownBy(() -> Variation.parse(text, FLAGS)).hasMessageContaining(message);
  }
}
