; Installs for the current user, so it needs no administrator. bundle.py passes the ${VALUES}.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\soul-memory"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\soul-app.exe"
!include MUI2.nsh

Name "Soul"
OutFile "${OUTPUT}"
; Agents' hooks name the program by its path, so every version goes to the same place.
InstallDir "$LOCALAPPDATA\Programs\Soul"

!insertmacro MUI_PAGE_LICENSE "${LICENSE}"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE Japanese

Section
  RMDir /r "$INSTDIR\_internal"
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Soul.lnk" "$INSTDIR\soul-app.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Soul"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\soul-app.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Memory files, settings and history stay.
Section Uninstall
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\soul-app.exe"
  Delete "$INSTDIR\soul.exe"
  Delete "$INSTDIR\session-state.exe"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Soul.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
