package io.mqlab.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.cli.support.Applications;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.study.DoctorResult;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Outside CI: the doctor on 5,000 partitions that all hold messages and commits. */
class DoctorScaleSoak {
  private static final int TOPICS = 250;
  private static final int PARTITIONS = 20;

  @TempDir Path folder;

  @Test
  void fiveThousandPartitionsTakeUnderThirtySeconds() throws Exception {
    try (TestKafka kafka = new TestKafka(host -> "log.index.size.max.bytes=4096\n");
        Applications apps = new Applications(kafka)) {
      Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
      for (int topic = 0; topic < TOPICS; topic++) {
        String name = "topic-" + topic;
        apps.topic(name, Collections.nCopies(PARTITIONS, List.of(1)));
        apps.fill(10 * PARTITIONS, n -> new ProducerRecord<>(name, n % PARTITIONS, null, "body"));
        IntStream.range(0, PARTITIONS)
            .forEach(part -> commits.put(new TopicPartition(name, part), new OffsetAndMetadata(0)));
      }
      // Every partition is behind, so the doctor has the most to read.
      kafka.admin().alterConsumerGroupOffsets("stopped", commits).all().get();
      apps.write(1000, n -> new ProducerRecord<>("topic-" + n % 10, "key-" + n, "body"));

      long began = Clock.SYSTEM.millis();
      Mqlab.Ended run = new Mqlab(folder).run("doctor " + kafka.url()).exits(0);
      long took = Clock.SYSTEM.millis() - began;

      System.out.println(run.out() + "The doctor took " + Words.seconds(took) + ".");
      DoctorResult result = run.runFolder().read(DoctorResult.class);
      assertThat(result.facts()).containsEntry("partitions", "5,001");
      assertThat(result.clear()).contains("key-skew", "under-replicated");
      assertThat(took).isLessThan(30_000);
    }
  }
}
