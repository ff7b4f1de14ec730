package io.mqlab.rabbitmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.PemReader;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The clients' side of TLS. Certificates and host names are verified unless a setting says not. */
public record ClientTls(SSLSocketFactory sockets, boolean verifiesNames) {
  public static ClientTls of(ClientSettings settings) {
    if (settings.off(ClientKey.VERIFY_CERTIFICATE)) {
      return unverified(settings);
    }
    TrustManager[] trust = trusted(settings);
    KeyManager[] keys = keys(settings);
    try {
      SSLContext context =
          SSLContext.getInstance(settings.text(ClientKey.TLS_PROTOCOL).orElse("TLS"));
      context.init(keys, trust, null);
      return new ClientTls(context.getSocketFactory(), !settings.off(ClientKey.VERIFY_HOSTNAME));
    } catch (GeneralSecurityException e) {
      throw settings.problem(
          ClientKey.TLS_PROTOCOL, "cannot be used: " + Causes.rootMessage(e) + ".");
    }
  }

  /** Trusts exactly the certificates in this PEM text. */
  public static ClientTls trusting(String pem, ClientSettings settings) {
    try {
      SSLContext context =
          SSLContext.getInstance(settings.text(ClientKey.TLS_PROTOCOL).orElse("TLS"));
      context.init(null, managers(certificatesIn(pem.getBytes(UTF_8))), null);
      return new ClientTls(context.getSocketFactory(), true);
    } catch (IOException | GeneralSecurityException e) {
      throw new CannotRunException("cannot set up TLS to the nodes: " + e, e);
    }
  }

  private static ClientTls unverified(ClientSettings settings) {
    settings.refuseIf(
        settings.has(ClientKey.KEY_STORE),
        ClientKey.VERIFY_CERTIFICATE,
        "cannot be false with a key store. Give client.ssl.trust.store.");
    try {
      ConnectionFactory factory = new ConnectionFactory();
      factory.useTlsWithNoVerification();
      return new ClientTls((SSLSocketFactory) factory.getSocketFactory(), false);
    } catch (GeneralSecurityException e) {
      throw new CannotRunException("cannot set up TLS: " + e, e);
    }
  }

  Socket over(Socket connected, String host) throws IOException {
    SSLSocket socket = (SSLSocket) sockets.createSocket(connected, host, connected.getPort(), true);
    if (verifiesNames) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
    }
    socket.startHandshake();
    return socket;
  }

  private static TrustManager @Nullable [] trusted(ClientSettings settings) {
    if (!settings.has(ClientKey.TRUST_STORE)) {
      return null;
    }
    try {
      Path file = file(settings, ClientKey.TRUST_STORE);
      char[] password =
          settings.text(ClientKey.TRUST_STORE_PASSWORD).map(String::toCharArray).orElse(null);
      return managers(
          isPem(settings, ClientKey.TRUST_STORE_TYPE, file)
              ? certificatesIn(Files.readAllBytes(file))
              : KeyStore.getInstance(file.toFile(), password));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw settings.problem(ClientKey.TRUST_STORE, "cannot be read: " + e.getMessage() + ".");
    }
  }

  private static KeyManager @Nullable [] keys(ClientSettings settings) {
    if (!settings.has(ClientKey.KEY_STORE)) {
      return null;
    }
    try {
      Path file = file(settings, ClientKey.KEY_STORE);
      String storePassword = settings.text(ClientKey.KEY_STORE_PASSWORD).orElse("");
      Optional<String> keyPassword = settings.text(ClientKey.KEY_PASSWORD);
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      if (isPem(settings, ClientKey.KEY_STORE_TYPE, file)) {
        String pem = Files.readString(file);
        factory.init(
            PemReader.loadKeyStore(pem, pem, keyPassword), keyPassword.orElse("").toCharArray());
      } else {
        factory.init(
            KeyStore.getInstance(file.toFile(), storePassword.toCharArray()),
            keyPassword.orElse(storePassword).toCharArray());
      }
      return factory.getKeyManagers();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw settings.problem(ClientKey.KEY_STORE, "cannot be read: " + e.getMessage() + ".");
    }
  }

  private static Path file(ClientSettings settings, ClientKey store) {
    Path file = Path.of(settings.text(store).orElseThrow().replaceFirst("^file:", ""));
    settings.refuseIf(
        !Files.isRegularFile(file), store, "cannot be read: there is no file " + file + ".");
    return file;
  }

  private static boolean isPem(ClientSettings settings, ClientKey type, Path file) {
    return settings.has(type)
        ? settings.is(type, "pem")
        : file.toString().matches("(?i).*\\.(pem|crt|cer)");
  }

  private static KeyStore certificatesIn(byte[] encoded)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate each :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(encoded))) {
      store.setCertificateEntry("trusted-" + store.size(), each);
    }
    return store;
  }

  private static TrustManager[] managers(KeyStore store) throws GeneralSecurityException {
    if (store.size() == 0) {
      throw new CertificateException("it holds no certificate, or needs its password");
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }
}
