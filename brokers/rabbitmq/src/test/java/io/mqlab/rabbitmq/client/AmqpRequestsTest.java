package io.mqlab.rabbitmq.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.Method;
import io.mqlab.api.broker.Requests.Kind;
import io.mqlab.api.broker.Requests.Request;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** The frames are the official client's. */
class AmqpRequestsTest {
  private final AmqpRequests requests = new AmqpRequests();

  @Test
  void tellsSendsFromAcknowledgementsAndNotesConfirms() throws IOException {
    assertThat(kind(new AMQP.Basic.Ack.Builder().build())).isEqualTo(Kind.COMMIT);
    assertThat(kind(new AMQP.Basic.Publish.Builder().build())).isEqualTo(Kind.SEND);
    assertThat(requests.publishesUnconfirmed()).isTrue();
    assertThat(kind(new AMQP.Confirm.Select.Builder().build())).isEqualTo(Kind.OTHER);
    assertThat(requests.publishesUnconfirmed()).isFalse();
  }

  @Test
  void notesAutoAckAndTransientMessages() throws IOException {
    kind(new AMQP.Basic.Consume.Builder().queue("q").consumerTag("t").exclusive().build());
    kind(MessageProperties.PERSISTENT_TEXT_PLAIN.toFrame(1, 5));
    assertThat(requests.autoAcks() || requests.publishesTransient()).isFalse();

    kind(new AMQP.Basic.Consume.Builder().queue("q").noAck().build());
    kind(MessageProperties.MINIMAL_BASIC.toFrame(1, 5));
    assertThat(requests.autoAcks() && requests.publishesTransient()).isTrue();
  }

  private Kind kind(com.rabbitmq.client.Method method) throws IOException {
    return kind(((Method) method).toFrame(1));
  }

  private Kind kind(Frame frame) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    frame.writeTo(new DataOutputStream(bytes));
    Request request = requests.first(ByteBuffer.wrap(bytes.toByteArray()));
    assertThat(request.bytes()).isEqualTo(bytes.size());
    return request.kind();
  }
}
