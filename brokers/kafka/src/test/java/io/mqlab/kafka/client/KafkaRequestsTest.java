package io.mqlab.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Requests;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaRequestsTest {
  @ParameterizedTest
  @CsvSource({"7, 1, , 1", "7, -1, tx, ", "9, 0, , 0", "11, 1, tx, 1", "11, -1, , "})
  void readsTheClientsOwnSends(short version, short acks, String transaction, String weak) {
    ByteBuffer request =
        new ProduceRequest(
                new ProduceRequestData().setAcks(acks).setTransactionalId(transaction), version)
            .serializeWithHeader(new RequestHeader(ApiKeys.PRODUCE, version, "app", 1));
    int length = request.remaining();
    ByteBuffer frame = ByteBuffer.allocate(4 + length).putInt(length).put(request).flip();
    KafkaRequests requests = new KafkaRequests();

    assertThat(requests.first(frame.slice(0, 16))).isNull();
    assertThat(requests.first(frame))
        .isEqualTo(new Requests.Request(4 + length, Requests.Kind.SEND, "Produce", "app"));
    assertThat(requests.weakAcks()).isEqualTo(Optional.ofNullable(weak));
  }
}
