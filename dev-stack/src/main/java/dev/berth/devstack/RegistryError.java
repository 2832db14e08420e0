package dev.berth.devstack;

/** An error reply of the local registry. */
final class RegistryError extends RuntimeException {
    /** Confluent's error codes. A code of five digits starts with its HTTP status. */
    enum Code {
        BAD_REQUEST(400),
        FORBIDDEN(403),
        NO_ROUTE(404),
        SUBJECT_NOT_FOUND(40401),
        VERSION_NOT_FOUND(40402),
        SCHEMA_NOT_FOUND(40403),
        METHOD_NOT_ALLOWED(405),
        INCOMPATIBLE(409),
        TOO_LARGE(413),
        UNSUPPORTED_MEDIA_TYPE(415),
        INVALID_SCHEMA(42201),
        INVALID_VERSION(42202),
        STORE_FAILED(50001);

        final int number;

        Code(int number) {
            this.number = number;
        }

        int httpStatus() {
            return number < 1000 ? number : number / 100;
        }
    }

    final Code code;

    RegistryError(Code code, String message) {
        super(message);
        this.code = code;
    }
}
