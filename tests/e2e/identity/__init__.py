"""Who is calling: service accounts, the token endpoint, and OpenID Connect."""
