package dev.belfry.server.builtin;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.function.Predicate;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;

/**
 * Blocks addresses during name resolution. The client connects only to what it gets from here, so
 * neither a redirect nor a name that is rebound bypasses the check.
 */
final class GuardedResolver extends SystemDefaultDnsResolver {
  private final Predicate<InetAddress> isBlocked;

  GuardedResolver(Predicate<InetAddress> isBlocked) {
    this.isBlocked = isBlocked;
  }

  @Override
  public InetAddress[] resolve(String host) throws UnknownHostException {
    InetAddress[] addresses = super.resolve(host);
    for (InetAddress address : addresses) {
      if (isBlocked.test(address)) {
        throw new BlockedAddressException(
            host
                + " resolves to the link-local or cloud metadata address "
                + address.getHostAddress()
                + ", which this node refuses unless its configuration sets allow-link-local");
      }
    }
    return addresses;
  }

  /** Not retryable. */
  static final class BlockedAddressException extends UnknownHostException {
    private static final long serialVersionUID = 1L;

    BlockedAddressException(String message) {
      super(message);
    }
  }
}
