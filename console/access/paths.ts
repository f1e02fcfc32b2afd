export const SIGN_IN_PATH = "/sign-in";

/** Where the provider sends people back. It is registered there, so it cannot change. */
export const CALLBACK_PATH = "/sign-in/callback";
