package io.mqlab.rocketmq.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.SendError;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.remoting.exception.RemotingConnectException;
import org.apache.rocketmq.remoting.exception.RemotingSendRequestException;
import org.apache.rocketmq.remoting.exception.RemotingTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SendErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          13 | the message is illegal | REFUSED
          16 | no permission | REFUSED
          2 | [TIMEOUT_CLEAN_QUEUE]broker busy | REFUSED
          2 | [REJECTREQUEST]system busy | REFUSED
          2 | [PCBUSY_CLEAN_QUEUE]broker busy | REFUSED
          2 | [OVERLOAD]system busy | REFUSED
          2 | [PC_SYNCHRONIZED]broker busy | REFUSED_MAYBE_WRITTEN
          1 | in-sync replicas not enough | REFUSED_MAYBE_WRITTEN
          14 | service not available now | REFUSED_MAYBE_WRITTEN
          999 | from a later release | REFUSED_MAYBE_WRITTEN
          """)
  void anAnswerIsARefusalOnlyIfItPrecedesTheStore(int code, String remark, SendError.Kind kind) {
    Exception wrapped =
        new MQClientException("Send [1] times, still failed", new MQBrokerException(code, remark));

    assertThat(ClientErrors.of(wrapped, false).kind()).isEqualTo(kind);
    assertThat(ClientErrors.of(wrapped, false).detail()).isEqualTo(remark);
    assertThat(ClientErrors.of(wrapped, true).kind())
        .isEqualTo(SendError.Kind.REFUSED_MAYBE_WRITTEN);
  }

  @Test
  void aMessageIsUnsentOnlyIfThereWasNoConnection() {
    assertThat(kind(new RemotingConnectException("n1"))).isEqualTo(SendError.Kind.NOT_SENT);
    assertThat(kind(new RemotingTimeoutException("n1"))).isEqualTo(SendError.Kind.INDETERMINATE);
    assertThat(kind(new RemotingSendRequestException("n1")))
        .isEqualTo(SendError.Kind.INDETERMINATE);
  }

  @ParameterizedTest
  @CsvSource({"0.93,true", "'0,93',true", "1.00,true", "0.19,false"})
  void aFullDiskIsNamedOnlyWhenItIsFull(String used, boolean named) {
    Exception error =
        new MQBrokerException(
            14, "the broker's disk is full [CL:  " + used + " CQ:  0.10], or it is a slave");

    assertThat(ClientErrors.describe(error).contains("over 90% full")).isEqualTo(named);
  }

  private static SendError.Kind kind(Exception cause) {
    return ClientErrors.of(new MQClientException("unknown reason", cause), false).kind();
  }
}
