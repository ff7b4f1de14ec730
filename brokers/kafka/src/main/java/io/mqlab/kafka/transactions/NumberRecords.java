package io.mqlab.kafka.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Inputs and outputs as records: numbers in text, which Kafka's own tools can show. */
final class NumberRecords {
  private static final Pattern FORM = Pattern.compile("\\d{1,18}(( \\d{1,18}){3})?");

  private NumberRecords() {}

  static ProducerRecord<byte[], byte[]> record(TopicPartition to, List<Long> numbers) {
    String text = numbers.stream().map(String::valueOf).collect(Collectors.joining(" "));
    return new ProducerRecord<>(to.topic(), to.partition(), null, text.getBytes(UTF_8));
  }

  /** Empty for a marker. A damaged record is passed over too, and so shows as missing. */
  static Optional<List<Long>> in(ConsumerRecord<byte[], byte[]> record) {
    return Optional.ofNullable(record.value())
        .map(bytes -> new String(bytes, UTF_8))
        .filter(FORM.asMatchPredicate())
        .map(text -> Stream.of(text.split(" ")).map(Long::valueOf).toList());
  }
}
