package io.mqlab.kafka.admin;

import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.kafka.client.ClientErrors;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.RequestHeader;

/**
 * Says why a cluster could not be reached. The client reports every mismatch of protocols as a
 * time-out, so this asks the first address one plain question and looks at what comes back.
 */
public final class ConnectFailure {
  private static final int TIMEOUT_MS = 1500;
  private static final int TLS_ALERT = 0x15;

  private ConnectFailure() {}

  /** The error for a first call that failed, given the client's settings. */
  public static CannotRunException explain(Map<String, ?> settings, Throwable error) {
    String servers = String.valueOf(settings.get("bootstrap.servers"));
    String protocol =
        Objects.toString(settings.get("security.protocol"), "PLAINTEXT").toUpperCase(Locale.ROOT);
    return new CannotRunException(
        "cannot reach Kafka at " + servers + ": " + cause(servers, protocol, error) + ".",
        error,
        Causes.include(error, TimeoutException.class));
  }

  private static String cause(String servers, String protocol, Throwable error) {

    String said = Causes.rootMessage(error);
    if (Causes.include(error, SaslAuthenticationException.class)) {
      return "the broker rejected the user name or password (" + said + ")";
    }
    if (Causes.include(error, CertificateException.class)) {
      return said.contains("subject alternative") || said.contains("No name matching")
          ? "the broker's certificate is for another host name (%s). Use a name that it lists"
              .formatted(said)
          : "the broker's certificate is not trusted ("
              + said
              + "). Give its authority's in ssl.truststore.location";
    }
    if (said.matches(".*(bad_certificate|certificate_required|certificate_unknown).*")) {
      return "the broker wants a client certificate that it trusts ("
          + said
          + "). Give one in ssl.keystore.location";
    }
    boolean silent =
        Causes.include(
            error, TimeoutException.class, SslAuthenticationException.class, SSLException.class);
    Optional<Address> first = Address.parse(servers.replaceFirst(",.*", ""), 0);
    return silent && first.isPresent() ? ask(first.get(), protocol) : ClientErrors.describe(error);
  }

  private static String ask(Address address, String protocol) {
    try (Socket socket = new Socket()) {
      try {
        socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MS);
      } catch (UnknownHostException e) {
        return "the host name " + address.host() + " is not known";
      } catch (IOException e) {
        return "nothing listens at " + address + " (" + Causes.rootMessage(e) + ")";
      }
      socket.setSoTimeout(TIMEOUT_MS);
      RequestHeader header = new RequestHeader(ApiKeys.API_VERSIONS, (short) 0, "mqlab-probe", 1);
      socket
          .getOutputStream()
          .write(NodeLeaders.framed(new ApiVersionsRequest.Builder().build((short) 0), header));
      return mismatch(socket.getInputStream().read(), protocol);
    } catch (SocketTimeoutException e) {
      return address + " accepts connections but does not answer. It is frozen, or it is not Kafka";
    } catch (IOException e) {
      return mismatch(-1, protocol);
    }
  }

  private static String mismatch(int firstByte, String protocol) {
    boolean usesTls = protocol.endsWith("SSL");
    boolean usesSasl = protocol.startsWith("SASL");
    // An answer begins with its length, whose first byte is zero.
    boolean plainKafka = firstByte == 0;
    if (plainKafka && usesTls) {
      return "the port speaks plaintext, but security.protocol is " + protocol;
    }
    if (!plainKafka && !usesTls) {
      return firstByte == TLS_ALERT
          ? "the port speaks TLS, and mqlab sent plaintext. Give --config a file with"
              + " security.protocol=SSL or SASL_SSL"
          : "the port closed the connection or gave an answer that is not Kafka's. If it speaks"
              + " TLS, give --config a file with security.protocol=SSL";
    }
    return "the broker answers, but would not describe the cluster. "
        + (usesSasl
            ? "Check"
            : "It may need SASL (security.protocol=SASL_" + protocol + "); otherwise check")
        + " that the addresses it advertises can be reached from here";
  }
}
