package io.mqlab.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.kafka.wire.ProduceFormat.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.junit.jupiter.api.Test;

/** Holds the hand-written format to Kafka's own. */
class ProduceFormatTest {
  private final WireSettings settings = Fixtures.settings("request.timeout.ms=1234");
  private final ProduceFormat format = new ProduceFormat(settings, List.of("a", "longer"));
  private final Request request =
      new Request(99, List.of(delivery(1, 5), delivery(0, 2), delivery(1, 0)));

  @Test
  void kafkaReadsARequestForSeveralTopicsAndPartitions() {
    List<ByteBuffer> pieces = new ArrayList<>();
    format.write(request, pieces);
    ByteBuffer bytes = ByteBuffer.allocate(2000);
    pieces.forEach(bytes::put);

    assertThat(bytes.flip().getInt()).isEqualTo(bytes.remaining());
    assertThat(RequestHeader.parse(bytes))
        .isEqualTo(new RequestHeader(ApiKeys.PRODUCE, ProduceFormat.VERSION, "test", 99));
    ProduceRequestData data =
        new ProduceRequestData(new ByteBufferAccessor(bytes), ProduceFormat.VERSION);
    assertThat(bytes.remaining()).isZero();
    assertThat(data.acks()).isEqualTo((short) -1);
    assertThat(data.timeoutMs()).isEqualTo(1234);
    assertThat(data.transactionalId()).isNull();
    List<String> seen = new ArrayList<>();
    for (var topic : data.topicData()) {
      for (var partition : topic.partitionData()) {
        RecordBatch batch = ((MemoryRecords) partition.records()).firstBatch();
        batch.ensureValid();
        seen.add(topic.name() + "-" + partition.index() + "@" + batch.baseSequence());
      }
    }
    assertThat(seen).containsExactly("a-2@2", "longer-0@10", "longer-5@15");
  }

  @Test
  void answersAreMatchedInAnyOrder() throws IOException {
    ByteBuffer response =
        response(
            99, topic("longer", answer(5, 0, 500), answer(0, 6, -1)), topic("a", answer(2, 0, 7)));

    assertThat(format.read(response, request)).isEqualTo(250);
    assertThat(request.errors).containsExactly(0, 6, 0);
    assertThat(request.offsets).containsExactly(7, -1, 500);
  }

  @Test
  void aResponseThatDoesNotFitAcknowledgesNothing() {
    ByteBuffer whole =
        response(
            99, topic("longer", answer(5, 0, 1), answer(0, 0, 1)), topic("a", answer(2, 0, 1)));
    List<ByteBuffer> misfits =
        new ArrayList<>(
            List.of(
                response(
                    98,
                    topic("longer", answer(5, 0, 1), answer(0, 0, 1)),
                    topic("a", answer(2, 0, 1))),
                response(99, topic("longer", answer(5, 0, 1), answer(0, 0, 1))),
                response(
                    99,
                    topic("longer", answer(5, 0, 1), answer(5, 0, 1)),
                    topic("a", answer(2, 0, 1))),
                response(
                    99,
                    topic("longer", answer(5, 0, 1), answer(0, 0, 1)),
                    topic("b", answer(2, 0, 1)))));
    for (int length = 0; length < whole.limit(); length++) {
      misfits.add(whole.slice(0, length));
    }

    for (ByteBuffer misfit : misfits) {
      assertThatThrownBy(() -> format.read(misfit, request)).isInstanceOf(IOException.class);
    }
  }

  private PendingBatch delivery(int topic, int partition) {
    RecordFormat records = new RecordFormat(0, new Fixtures.Noise(40, 0, 1), Fixtures.HEADER);
    BatchBuffer batch = new BatchBuffer(records, format.headroom(), 0);
    batch.begin(topic, partition, 0, 0);
    batch.append(null, new byte[40], 0, new long[1], 0);
    batch.seal(7, (short) 0, 10 * topic + partition);
    return new PendingBatch(new PartitionQueue(topic, partition, settings, 7, null), batch, 0);
  }

  private static PartitionProduceResponse answer(int partition, int error, long offset) {
    return new PartitionProduceResponse()
        .setIndex(partition)
        .setErrorCode((short) error)
        .setBaseOffset(offset);
  }

  private static TopicProduceResponse topic(String name, PartitionProduceResponse... answers) {
    return new TopicProduceResponse().setName(name).setPartitionResponses(List.of(answers));
  }

  private static ByteBuffer response(int correlationId, TopicProduceResponse... topics) {
    ProduceResponseData data = new ProduceResponseData().setThrottleTimeMs(250);
    data.responses().addAll(List.of(topics));
    return RequestUtils.serialize(
        new ResponseHeaderData().setCorrelationId(correlationId),
        ApiKeys.PRODUCE.responseHeaderVersion(ProduceFormat.VERSION),
        data,
        ProduceFormat.VERSION);
  }
}
